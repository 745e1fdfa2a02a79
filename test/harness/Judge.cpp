// Holds the kernels of any program to the oracle, outside GoogleTest: for trying a program by hand,
// and for running under an emulator.
//
// Usage: bfly-judge FILE.bfly [OBJECT] [OPTION]...
//
// Without an OBJECT it compiles the program, with the options, by the compiler that BFLY names.

#include "harness/Program.h"

#include <cstdio>

using namespace harness;

int main(int argc, char **argv) {
  if (argc < 2) {
    std::fputs("usage: bfly-judge FILE.bfly [OBJECT] [OPTION]...\n", stderr);
    return 2;
  }
  try {
    bool hasObject = argc > 2 && argv[2][0] != '-';
    Program program(readFile(argv[1]), {argv + 2 + hasObject, argv + argc});
    std::string fault =
        hasObject ? Library(argv[2]).findFault(program.contracts()) : program.findFault();
    if (fault.empty())
      std::printf("%s: %zu kernels match the oracle\n", argv[1], program.contracts().size());
    else
      std::printf("%s: %s\n", argv[1], fault.c_str());
    return !fault.empty();
  } catch (const std::exception &error) {
    std::fprintf(stderr, "%s: %s\n", argv[1], error.what());
    return 2;
  }
}

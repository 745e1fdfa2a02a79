// Prints the random program of a seed.
//
// Usage: bfly-draw SEED

#include "harness/RandomProgram.h"

#include <iostream>

int main(int argc, char **argv) {
  if (argc != 2) {
    std::cerr << "usage: bfly-draw SEED\n";
    return 2;
  }
  harness::Random random(std::strtoull(argv[1], nullptr, 10));
  std::cout << harness::drawProgram(random);
  return 0;
}

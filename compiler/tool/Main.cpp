// The program's entry.

#include "tool/CommandLine.h"

#include "llvm/Support/ErrorHandling.h"

#include <cstdio>
#include <cstdlib>

namespace {

/// LLVM's containers and `new` both end here, so that neither aborts.
[[noreturn]] void outOfMemory(void *, const char *, bool) {
  std::fputs("bfly: error: out of memory\n", stderr);
  std::_Exit(1);
}

} // namespace

int main(int argc, char **argv) {
  llvm::install_bad_alloc_error_handler(outOfMemory);
  llvm::install_out_of_memory_new_handler();
  try {
    bfly::Session session;
    return session.finish(bfly::runCommandLine(session, argc, argv));
  } catch (const std::exception &error) {
    std::fprintf(stderr, "bfly: error: %s\n", error.what());
    return 1;
  }
}

// The program's entry. It uses only tool/commands.

#include "tool/commands/CommandLine.h"

#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/raw_ostream.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <iostream>

namespace {

/// LLVM's containers and `new` both end here, so that neither aborts.
[[noreturn]] void outOfMemory(void *, const char *, bool) {
  std::fputs("bfly: error: out of memory\n", stderr);
  std::_Exit(1);
}

/// The next file to be opened would take the number of a closed stream, and get what was meant for
/// that. /dev/null takes it first, opened the wrong way round so that any use still fails.
void occupyClosedStreams() {
  for (int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    if (fcntl(stream, F_GETFD) < 0)
      open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

int run(int argc, char **argv) {
  try {
    bfly::Session session;
    llvm::Error errors = bfly::runCommandLine(session, argc, argv);
    // The help and the version are printed there.
    if (!errors && !std::cout.flush())
      errors = bfly::usageError("cannot write standard output");
    return session.finish(std::move(errors));
  } catch (const std::exception &error) {
    std::fprintf(stderr, "bfly: error: %s\n", error.what());
    return 1;
  }
}

} // namespace

int main(int argc, char **argv) {
  llvm::install_bad_alloc_error_handler(outOfMemory);
  llvm::install_out_of_memory_new_handler();
  occupyClosedStreams();
  const int status = run(argc, argv);
  // The status tells of the results. LLVM would change it to 1 if a diagnostic was lost.
  llvm::errs().clear_error();
  return status;
}

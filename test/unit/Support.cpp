#include "Support.h"

#include "llvm/Support/FileUtilities.h"

namespace bfly::test {

Opened::Opened(const std::string &path) {
  options.file = path;
  pipeline = take(Pipeline::open(session, options));
}

Opened::Opened(const ParameterSet &set) {
  int descriptor = 0;
  llvm::SmallString<128> path;
  if (llvm::sys::fs::createTemporaryFile("unit", "bfly", descriptor, path))
    throw std::runtime_error("cannot make a temporary file");
  llvm::FileRemover remover(path);
  llvm::raw_fd_ostream(descriptor, true) << take(writeProgram(set));
  options.file = path.str();
  pipeline = take(Pipeline::open(session, options));
}

PlacedKernel Opened::place(llvm::StringRef kernel, Pipeline::Machine machine) const {
  return take(pipeline->place(pipeline->program.kernels[take(pipeline->findKernel(kernel))],
                              machine))
      .phases[0]
      .placed;
}

ParameterSet lazyContract(int64_t q, unsigned n, int64_t bound) {
  ParameterSet set;
  set.q = {q};
  set.n = {n};
  set.input = set.nttInput = {-bound, bound};
  set.output = set.nttOutput = {INT16_MIN, INT16_MAX};
  return set;
}

} // namespace bfly::test

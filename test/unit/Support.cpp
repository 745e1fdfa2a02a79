#include "Support.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/FormatVariadic.h"

namespace bfly::test {

Opened::Opened(const std::string &path) {
  options.file = path;
  pipeline = take(Pipeline::open(session, options));
}

Opened::Opened(const Source &source) {
  int descriptor = 0;
  llvm::SmallString<128> path;
  if (llvm::sys::fs::createTemporaryFile("unit", "bfly", descriptor, path))
    throw std::runtime_error("cannot make a temporary file");
  llvm::FileRemover remover(path);
  llvm::raw_fd_ostream(descriptor, true) << source.text;
  options.file = path.str();
  pipeline = take(Pipeline::open(session, options));
}

PlacedKernel Opened::place(llvm::StringRef name, Machine machine) const {
  const Settings &settings = pipeline->settings;
  const PlanOptions planning =
      machine == Machine::Scalar ? settings.perCoefficient() : settings.planOptions(x86::avx2());
  const Strategy strategy = take(pipeline->choose(kernel(name), planning));
  return take(pipeline->follow(kernel(name), strategy))->phases[0].placed;
}

const Kernel &Opened::kernel(llvm::StringRef name) const {
  for (const Kernel &kernel : pipeline->program.kernels)
    if (kernel.name == name)
      return kernel;
  throw std::runtime_error("no kernel " + name.str());
}

RoutineId Opened::routine(llvm::StringRef name) const {
  for (auto [id, routine] : llvm::enumerate(pipeline->program.routines))
    if (routine.name == name)
      return id;
  throw std::runtime_error("no routine " + name.str());
}

std::unique_ptr<Ranges> analyse(Arithmetic &arithmetic, const PlacedKernel &placed) {
  const Placement &placement = placed.placement;
  std::unique_ptr<Ranges> ranges = take(Ranges::create(
      arithmetic, *placed.kernel, std::make_shared<Flow>(*placed.network), placement.methods));
  for (auto [id, chain, method] : llvm::enumerate(placement.chains, placement.nodeMethods)) {
    ranges->setChain(id, chain);
    take(ranges->setRoutine(id, method ? std::optional(method->routine) : std::nullopt));
  }
  ranges->settle();
  ranges->commit();
  return ranges;
}

Source preludeFor(unsigned bits, int64_t q) {
  return {llvm::formatv("word {0}; ring Rq = Z({1})[x] / (x^4 + 1); {2}", bits, q,
                        bits < 16 ? "" : "kernel k(a: Rq in 0..q - 1) -> Rq in 0..q - 1 = a;")};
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

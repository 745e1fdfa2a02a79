#include "tool/Files.h"
#include "tool/Pipeline.h"
#include "tool/Timing.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/TargetParser/Host.h"

#include <cmath>

namespace bfly {

llvm::Error benchCommand(Session &session, const ProgramOptions &options) {
  BFLY_TRY(auto pipeline, Pipeline::open(session, options));
  BFLY_CHECK(pipeline->placeAll());
  const std::vector<LoweredKernel> codes = pipeline->lowerAll();
  BFLY_TRY(std::string ir, pipeline->emit(codes));
  BFLY_TRY(Jit jit, Jit::load(ir, pipeline->kernels, pipeline->target));

  constexpr const char *row = "{0,-16} {1,10} {2,10} {3,10} {4,7} {5,11} {6,9} {7,13}\n";
  std::string text = llvm::formatv("CPU: {0}, with the port floor of {1}\n",
                                   llvm::sys::getHostCPUName(), hostCpu().name);
  text += llvm::formatv(row, "kernel", "ns", "cycles", "port floor", "ratio", "multiplies",
                        "shuffles", "instructions");
  for (auto [plan, code, entry] : llvm::zip(pipeline->kernels, codes, jit.entries)) {
    const Timing timing = timeRivals(pipeline->program, *plan.kernel, entry)[0];
    const Counts counts = code.counts();
    const double floor = hostCpu().portFloor(counts);
    text += llvm::formatv(row, plan.kernel->name, llvm::formatv("{0:F1}", timing.nanoseconds),
                          std::lround(timing.cycles), std::lround(floor),
                          floor == 0 ? "-" : llvm::formatv("{0:F2}", timing.cycles / floor).str(),
                          counts.multiplies, counts.shuffles, counts.instructions());
  }
  return writeFiles({{"-", text}}, "");
}

} // namespace bfly

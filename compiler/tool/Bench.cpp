#include "tool/Files.h"
#include "tool/Jit.h"
#include "tool/Pipeline.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/TargetParser/Host.h"

#include <chrono>
#include <random>

namespace bfly {
namespace {

template <typename Work> double nanosecondsFor(size_t times, Work work) {
  auto start = std::chrono::steady_clock::now();
  for (size_t done = 0; done < times; ++done)
    work();
  std::chrono::duration<double, std::nano> elapsed = std::chrono::steady_clock::now() - start;
  return elapsed.count() / static_cast<double>(times);
}

/// Virtual machines hide the cycle counter, so this times a chain of multiplies, which take three
/// cycles each on every processor that has AVX2.
double nanosecondsPerCycle() {
  uint64_t x = 3;
  auto multiply = [&] {
    x *= x;
    asm volatile("" : "+r"(x));
  };
  return nanosecondsFor(4000, multiply) / 3;
}

/// A busy neighbour only ever adds time, so the low samples are the true ones.
double lowestDecile(std::vector<double> samples) {
  llvm::sort(samples);
  return samples[samples.size() / 10];
}

struct Timing {
  double nanoseconds;
  double cycles;
};

Timing timeKernel(Jit::Entry entry, const Kernel &kernel, unsigned n) {
  // Whole cache lines apart, as a caller who cares for speed would have them.
  struct alignas(64) Line {
    uint16_t words[32];
  };
  const size_t lines = n / 32 + 1;
  std::vector<Line> memory(lines * (kernel.arguments.size() + 1));
  std::vector<uint16_t *> buffers{memory[0].words};
  std::mt19937 random;
  for (const Argument &argument : kernel.arguments) {
    Line *first = &memory[lines * buffers.size()];
    buffers.push_back(first->words);
    for (unsigned i = 0; i < n; ++i)
      first[i / 32].words[i % 32] = argument.type.range.lo + random() % argument.type.range.size();
  }

  auto call = [&] { entry(buffers.data()); };
  call();
  const double estimate = nanosecondsFor(2, call);
  const auto calls = static_cast<size_t>(std::clamp(2e4 / estimate, 1.0, 1000.0));
  const auto rounds = static_cast<size_t>(std::clamp(3e8 / estimate, 3.0, 3000.0));
  std::vector<double> times, clocks;
  for (size_t round = 0; round < rounds; ++round) {
    times.push_back(nanosecondsFor(calls, call));
    clocks.push_back(nanosecondsPerCycle());
  }
  return {lowestDecile(times), lowestDecile(times) / lowestDecile(clocks)};
}

} // namespace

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
    const Timing timing = timeKernel(entry, *plan.kernel, pipeline->program.ring.n);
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

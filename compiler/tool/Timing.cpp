// Times rivals in alternating rounds, and estimates the clock rate from a chain of multiplies.

#include "tool/Timing.h"

#include "target/all/Targets.h"
#include "tool/Settings.h"

#include "llvm/ADT/STLExtras.h"

#include <chrono>

namespace bfly {
namespace {

constexpr size_t chainLength = 4000;

/// One sample is short enough to fall between two interrupts, and long beside the clock's own cost.
constexpr double nanosecondsPerSample = 2e4, mostCallsPerSample = 1000;
/// A slow kernel gets as many samples as this many nanoseconds have calls.
constexpr double sampleBudget = 1.5e8, fewestSamples = 3, mostSamples = 3000;

template <typename Work> double nanosecondsFor(size_t times, Work work) {
  auto start = std::chrono::steady_clock::now();
  for (size_t done = 0; done < times; ++done)
    work();
  std::chrono::duration<double, std::nano> elapsed = std::chrono::steady_clock::now() - start;
  return elapsed.count() / static_cast<double>(times);
}

/// Virtual machines hide the cycle counter, so this times a chain of multiplies, whose latency is
/// known.
double nanosecondsPerCycle() {
  static const unsigned cyclesPerMultiply =
      hostCpu(defaultArchitecture()).cores[0]->scalarMultiplyLatency;
  uint64_t x = 3;
  auto multiply = [&] {
    x *= x;
    asm volatile("" : "+r"(x));
  };
  return nanosecondsFor(chainLength, multiply) / cyclesPerMultiply;
}

/// A busy neighbour only ever adds time, so the low samples are the true ones.
double lowestDecile(std::vector<double> samples) {
  llvm::sort(samples);
  return samples[samples.size() / 10];
}

/// A kernel takes the same time on any words, so these need only be in range.
Inputs someInputs(const Program &program, const Kernel &kernel) {
  Inputs inputs;
  for (const Argument &argument : kernel.arguments) {
    const Interval range = argument.type.packed ? Interval{0, 0} : argument.type.range;
    for (auto [p, word] : llvm::enumerate(inputs.emplace_back(argument.type.units(program.ring))))
      word = range.lo + static_cast<int64_t>(p * p) % range.size();
  }
  return inputs;
}

} // namespace

std::vector<Timing> timeRivals(const Program &program, const Kernel &kernel,
                               llvm::ArrayRef<Jit::Entry> rivals) {
  const Arrays arrays(program, kernel, someInputs(program, kernel));
  auto time = [&](Jit::Entry entry, size_t calls) {
    // The first call brings this rival's code back into the caches.
    entry(arrays.pointers());
    return nanosecondsFor(calls, [&] { entry(arrays.pointers()); });
  };
  const double estimate = time(rivals[0], 2);
  const auto calls =
      static_cast<size_t>(std::clamp(nanosecondsPerSample / estimate, 1.0, mostCallsPerSample));
  const auto rounds =
      static_cast<size_t>(std::clamp(sampleBudget / estimate, fewestSamples, mostSamples));

  std::vector<std::vector<double>> times(rivals.size());
  std::vector<double> clocks;
  for (size_t round = 0; round < rounds; ++round) {
    for (auto [entry, samples] : llvm::zip(rivals, times))
      samples.push_back(time(entry, calls));
    clocks.push_back(nanosecondsPerCycle());
  }
  std::vector<Timing> timings;
  timings.reserve(times.size());
  for (const std::vector<double> &samples : times)
    timings.push_back({lowestDecile(samples), lowestDecile(samples) / lowestDecile(clocks)});
  return timings;
}

} // namespace bfly

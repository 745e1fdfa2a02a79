// Looks up a core's timings, and finds the least time that its ports allow.

#include "target/Core.h"

#include "llvm/ADT/STLExtras.h"

#include <bit>

namespace bfly {

const Core::Pipes &Core::pipesFor(unsigned vectorBits) const {
  return *llvm::find_if(llvm::ArrayRef(pipes).drop_back(),
                        [&](const Pipes &row) { return vectorBits <= row.vectorBits; });
}

double Cpu::portFloor(const Counts &counts, const Target &target) const {
  const Core::Pipes &pipes = cores.front()->pipesFor(target.vectorBits);
  auto portsOf = [&](Unit::Kind kind) {
    unsigned ports = 0;
    for (auto [unit, timing] : llvm::zip_equal(target.units, pipes.timings))
      ports |= unit.kind == kind ? timing.ports : 0;
    return ports;
  };
  auto cycles = [&](int64_t count, unsigned ports) {
    return static_cast<double>(count * pipes.occupancy) / std::popcount(ports);
  };
  const unsigned multiply = portsOf(Unit::Multiply), shuffle = portsOf(Unit::Shuffle);
  return std::max({cycles(counts.multiplies, multiply), cycles(counts.shuffles, shuffle),
                   cycles(counts.arithmetic(), multiply | shuffle | portsOf(Unit::Simple))});
}

} // namespace bfly

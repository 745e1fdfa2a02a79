#include "target/Core.h"

#include "llvm/ADT/STLExtras.h"

#include <bit>

namespace bfly {
namespace {

// Intel's vector ports, and AMD's pipes.
constexpr uint8_t p0 = 1, p1 = 2, p5 = 4, p01 = p0 | p1, p15 = p1 | p5, p015 = p0 | p1 | p5;
constexpr uint8_t f2 = 4, f01 = 3, f03 = 9, f12 = 6, f0123 = 15;

// clang-format off
//                     width scheduler window queue load forward opCache near far
constexpr Core haswell{4,    48,       136,   0,    8,   8,      1200,   2.7, 2.0, Core::Fused, 0,
  // Simple    Compare     Saturate  Shift     Multiply  WideMultiply
  {{{p15, 1},  {p15, 1},   {p15, 1}, {p0, 1},  {p0, 5},  {p0, 10, 2},
  // Shuffle   Cross       Permute      PermuteWords
    {p5, 1},   {p5, 3},    {p5, 3},     {p5, 7, 3}}}};
constexpr Core skylake{4,    58,       144,   0,    8,   8,      1300,   2.7, 2.0, Core::Fused, 0,
  {{{p015, 1}, {p01, 1},   {p01, 1}, {p01, 1}, {p01, 5}, {p01, 10, 2},
    {p5, 1},   {p5, 3},    {p5, 3},     {p5, 7, 2}}}};
constexpr Core icelake{5,    80,       192,   0,    8,   8,      1950,   2.7, 2.2, Core::Fused, 0,
  {{{p015, 1}, {p01, 1},   {p01, 1}, {p01, 1}, {p01, 5}, {p01, 10, 2},
    {p15, 1},  {p5, 3},    {p5, 3},     {p5, 7, 2}}}};
constexpr Core zen3   {6,    64,       128,   32,   10,  12,     1650,   3.2, 2.4, Core::Halved, f01,
  {{{f0123, 1}, {f0123, 1}, {f01, 1}, {f12, 1}, {f03, 3}, {f03, 3},
    {f12, 1},  {f2, 3},    {f12, 7, 2}, {f12, 7, 2}}}};
constexpr Core zen4   {6,    64,       160,   32,   10,  12,     2700,   3.2, 2.4, Core::Halved, f01,
  {{{f0123, 1}, {f0123, 1}, {f01, 1}, {f12, 1}, {f03, 3}, {f03, 3},
    {f12, 1},  {f2, 3},    {f12, 4},    {f12, 5}}}};
constexpr Core zen5   {6,    96,       320,   64,   10,  12,     2500,   3.2, 2.4, Core::Full, 0,
  {{{f0123, 2}, {f0123, 2}, {f0123, 2}, {f12, 2}, {f03, 3}, {f03, 3},
    {f12, 2},  {f12, 3},   {f12, 5},    {f12, 5}}}};
// clang-format on

} // namespace

Work workOfOperation(WordOp op, WordType word) {
  const bool wide = word.bits > 16;
  switch (op) {
  case WordOp::Min:
  case WordOp::Max:
  case WordOp::MinUnsigned:
  case WordOp::MaxUnsigned:
  case WordOp::Greater:
  case WordOp::Equal:
    return {Unit::Compare};
  case WordOp::SubUnsignedSaturated:
    return wide ? Work{Unit::Compare, 2, 1} : Work{Unit::Saturate};
  case WordOp::AddUnsignedSaturated:
    return wide ? Work{Unit::Simple, 3, 2} : Work{Unit::Saturate};
  case WordOp::AddSaturated:
  case WordOp::SubSaturated:
    return wide ? Work{Unit::Simple, 7, 3} : Work{Unit::Saturate};
  case WordOp::MulLow:
    return {wide ? Unit::WideMultiply : Unit::Multiply};
  default:
    break;
  }
  if (info(op).family == WordOpInfo::Multiply)
    return wide ? Work{Unit::Multiply, 5, 3} : Work{Unit::Multiply};
  return {info(op).family == WordOpInfo::Shift ? Unit::Shift : Unit::Simple};
}

Core::Timing Core::timing(Unit unit, unsigned vectorBits) const {
  Timing result = timings[static_cast<size_t>(unit)];
  if (vectorBits > 256 && wide == Fused) {
    // Servers have a second multiplier on port 5.
    const bool multiplies = unit == Unit::Multiply || unit == Unit::WideMultiply;
    result.ports = (result.ports & ~p1) | (multiplies ? p5 : 0);
  }
  return result;
}

double Cpu::portFloor(const Counts &counts, const Target &target) const {
  const Core &core = *cores.front();
  auto ports = [&](Unit unit) { return core.timing(unit, target.vectorBits).ports; };
  auto cycles = [&](int64_t count, unsigned mask) {
    return static_cast<double>(count * core.occupancy(target.vectorBits)) / std::popcount(mask);
  };
  return std::max({cycles(counts.multiplies, ports(Unit::Multiply)),
                   cycles(counts.shuffles, ports(Unit::Shuffle)),
                   cycles(counts.arithmetic(), ports(Unit::Simple) | ports(Unit::Multiply))});
}

llvm::ArrayRef<Cpu> cpus() {
  static const Cpu table[] = {
      {"generic", {&skylake, &zen3}},
      {"haswell", {&haswell}},
      {"skylake", {&skylake}},
      {"icelake-server", {&icelake}},
      {"znver3", {&zen3}},
      {"znver4", {&zen4}},
      {"znver5", {&zen5}},
  };
  return table;
}

const Cpu *findCpu(llvm::StringRef name) {
  static constexpr std::pair<llvm::StringLiteral, llvm::StringLiteral> aliases[] = {
      {"broadwell", "haswell"},
      {"skylake-avx512", "skylake"},
      {"cascadelake", "skylake"},
      {"cooperlake", "skylake"},
      {"cannonlake", "skylake"},
      {"icelake", "icelake-server"},
      {"icelake-client", "icelake-server"},
      {"tigerlake", "icelake-server"},
      {"rocketlake", "icelake-server"},
      {"alderlake", "icelake-server"},
      {"raptorlake", "icelake-server"},
      {"meteorlake", "icelake-server"},
      {"arrowlake", "icelake-server"},
      {"arrowlake-s", "icelake-server"},
      {"lunarlake", "icelake-server"},
      {"pantherlake", "icelake-server"},
      {"wildcatlake", "icelake-server"},
      {"novalake", "icelake-server"},
      {"sapphirerapids", "icelake-server"},
      {"emeraldrapids", "icelake-server"},
      {"graniterapids", "icelake-server"},
      {"graniterapids-d", "icelake-server"},
      {"diamondrapids", "icelake-server"},
      {"zen3", "znver3"},
      {"zen4", "znver4"},
      {"zen5", "znver5"},
  };
  for (auto [alias, design] : aliases)
    if (alias == name)
      name = design;
  const Cpu *found = llvm::find_if(cpus(), [&](const Cpu &cpu) { return cpu.name == name; });
  return found == cpus().end() ? nullptr : found;
}

} // namespace bfly

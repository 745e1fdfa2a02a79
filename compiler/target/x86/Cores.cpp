// Models of Intel's and AMD's cores, and the names of the processors that have them.

#include "target/x86/Tables.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly::x86 {
namespace {

using Timings = std::vector<Core::Timing>;

// Intel's vector ports, and AMD's pipes.
constexpr uint8_t p0 = 1, p1 = 2, p5 = 4, p01 = p0 | p1, p15 = p1 | p5, p015 = p0 | p1 | p5;
constexpr uint8_t f2 = 4, f01 = 3, f03 = 9, f12 = 6, f0123 = 15;

/// Every core here caches 32 KiB of code, and a vector instruction takes about 6 bytes.
constexpr unsigned cached = (32 << 10) / 6;

/// On 512 bits, port 1 lends its half to port 0. Servers have a second multiplier on port 5.
std::vector<Core::Pipes> fusing(const Timings &timings) {
  Timings wide = timings;
  for (auto [unit, timing] : llvm::enumerate(wide))
    timing.ports = (timing.ports & ~p1) | (unit == Multiply || unit == WideMultiply ? p5 : 0);
  return {{256, 1, timings}, {512, 1, wide}};
}

/// An instruction on 512 bits takes its pipe for two cycles.
std::vector<Core::Pipes> halving(const Timings &timings) {
  return {{256, 1, timings}, {512, 2, timings}};
}

/// The pipes are 512 bits wide, and only crossing so many segments takes longer.
std::vector<Core::Pipes> widening(const Timings &timings) {
  Timings wide = timings;
  for (const UnitId unit : {Cross, Permute, PermuteWords})
    wide[unit].latency = 5;
  return {{256, 1, timings}, {512, 1, wide}};
}

} // namespace

std::vector<Cpu> cpus() {
  // The fields are those of Core, and the timings are in the order of UnitName. Vector instructions
  // are long, so the cache of decoded ones holds fewer than its nominal size.
  // clang-format off
  //                        width scheduler window queue loads load forward cluster decoder
  static const Core haswell{4,    48,       136,   0,    2,    8,   8,      0,   {1200, cached, 2.7, 2.0},
    //       Simple       Compare      Saturate     Shift        Multiply     WideMultiply
    fusing({ {p15, 1},    {p15, 1},    {p15, 1},    {p0, 1},     {p0, 5},     {p0, 10, 2},
    //       Shuffle      MaskShuffle  Cross        Permute      PermuteWords
             {p5, 1},     {p5, 1},     {p5, 3},     {p5, 3},     {p5, 7, 3}})};
  static const Core skylake{4,    58,       144,   0,    2,    8,   8,      0,   {1300, cached, 2.7, 2.0},
    fusing({ {p015, 1},   {p01, 1},    {p01, 1},    {p01, 1},    {p01, 5},    {p01, 10, 2},
             {p5, 1},     {p5, 1},     {p5, 3},     {p5, 3},     {p5, 7, 2}})};
  static const Core icelake{5,    80,       192,   0,    2,    8,   8,      0,   {1950, cached, 2.7, 2.2},
    fusing({ {p015, 1},   {p01, 1},    {p01, 1},    {p01, 1},    {p01, 5},    {p01, 10, 2},
             {p15, 1},    {p15, 1},    {p5, 3},     {p5, 3},     {p5, 7, 2}})};
  static const Core zen3   {6,    64,       128,   32,   2,    10,  12,     f01, {1650, cached, 3.2, 2.4},
    halving({{f0123, 1},  {f0123, 1},  {f01, 1},    {f12, 1},    {f03, 3},    {f03, 3},
             {f12, 1},    {f12, 1},    {f2, 3},     {f12, 7, 2}, {f12, 7, 2}})};
  static const Core zen4   {6,    64,       160,   32,   2,    10,  12,     f01, {2700, cached, 3.2, 2.4},
    halving({{f0123, 1},  {f0123, 1},  {f01, 1},    {f12, 1},    {f03, 3},    {f03, 3},
             {f12, 1},    {f12, 1},    {f2, 3},     {f12, 4},    {f12, 5}})};
  static const Core zen5   {6,    96,       320,   64,   2,    10,  12,     0,   {2500, cached, 3.2, 2.4},
    widening({{f0123, 2}, {f0123, 2}, {f03, 2},    {f12, 2},    {f03, 3},    {f03, 3},
              {f0123, 2}, {f12, 2},    {f12, 3},    {f12, 4},    {f12, 4}})};
  // clang-format on

  return {
      // Few of the processors that have 512-bit vectors are as old as Skylake.
      {"generic", {&skylake, &zen3, &icelake, &zen5}, {}, 512, {&icelake, &zen4, &zen5}},
      {"haswell", {&haswell}, {"broadwell"}},
      {"skylake", {&skylake}, {"skylake-avx512", "cascadelake", "cooperlake", "cannonlake"}},
      {"icelake-server",
       {&icelake},
       {"icelake", "icelake-client", "tigerlake", "rocketlake", "alderlake", "raptorlake",
        "meteorlake", "arrowlake", "arrowlake-s", "lunarlake", "pantherlake", "wildcatlake",
        "novalake", "sapphirerapids", "emeraldrapids", "graniterapids", "graniterapids-d",
        "diamondrapids"}},
      {"znver3", {&zen3}, {"zen3"}},
      {"znver4", {&zen4}, {"zen4"}},
      {"znver5", {&zen5}, {"zen5"}},
  };
}

} // namespace bfly::x86

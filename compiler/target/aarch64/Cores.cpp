// Models of Arm's and Apple's cores, from their makers' guides and published measurements.

#include "target/aarch64/Tables.h"

namespace bfly::aarch64 {
namespace {

// The vector pipes.
constexpr uint8_t v0 = 1, v1 = 2, v01 = 3, v02 = 5, v13 = 10, v0123 = 15;

/// A core that keeps so many decoded instructions, and has a cache of so many KiB for code.
constexpr Core::Decoder decoder(unsigned decoded, unsigned kibibytes, double rate) {
  return {decoded, (kibibytes << 10) / 4, rate, rate / 2};
}

std::vector<Core::Pipes> pipes(std::vector<Core::Timing> timings) {
  return {{registerBits, 1, std::move(timings)}};
}

} // namespace

std::vector<Cpu> cpus() {
  constexpr bool full = false, half = true, late = true;
  // The fields are those of Core, and the timings are in the order of UnitName. A core with no
  // cache of decoded instructions counts as keeping one. The A55 runs in order, so little waits in
  // it. The N1's running sums get no slack, as in LLVM's model of it.
  // clang-format off
  //                    width scheduler window queue loads load forward cluster decoder
  static const Core a55{2,    2,        32,    0,    1,    3,   4,      0,      decoder(1, 32, 2),
      //     Simple      Shift     RoundingShift Multiply               LongMultiply
      pipes({{v0, 2},    {v0, 2},  {v0, 3},      {v0, 4, 1, full, 3},   {v0, 4, 1, full, 3},
      //     Permute     Lookup
             {v0, 2},    {v0, 2}}), late, 4};
  static const Core a72{3,    32,       128,   0,    1,    6,   7,      0,      decoder(1, 48, 3),
      pipes({{v01, 3},   {v1, 3},  {v1, 4},      {v0, 5, 1, half, 3},   {v0, 4, 1, full, 3},
             {v01, 3},   {v01, 6, 2}}), late, 5};
  static const Core n1 {4,    48,       128,   0,    2,    6,   7,      0,      decoder(1, 64, 4),
      pipes({{v01, 2},   {v1, 2},  {v1, 4},      {v0, 5, 1, half},      {v0, 4},
             {v01, 2},   {v01, 2}}), late, 4};
  static const Core nv1{8,    96,       256,   0,    3,    6,   7,      0, decoder(3000, 64, 5),
      pipes({{v0123, 2}, {v13, 2}, {v13, 4},     {v02, 4, 1, full, 3},  {v02, 3, 1, full, 2},
             {v0123, 2}, {v01, 2}}), late, 2};
  static const Core nv2{8,    96,       320,   0,    3,    6,   7,      0, decoder(1500, 64, 6),
      nv1.pipes, late, 2};
  static const Core m1 {8,    144,      630,   0,    3,    5,   7,      0,      decoder(1, 192, 8),
      pipes({{v0123, 2}, {v0123, 2}, {v0123, 3}, {v0123, 3},            {v0123, 3},
             {v0123, 2}, {v0123, 2}}), late, 3};
  // clang-format on

  return {
      {"generic", {&n1, &nv2, &a72, &m1}},
      {"cortex-a55", {&a55}, {"cortex-a53"}},
      {"cortex-a72", {&a72}, {"cortex-a57"}},
      {"neoverse-n1", {&n1}, {"cortex-a76", "cortex-a77", "cortex-a78", "neoverse-n2"}},
      {"neoverse-v1", {&nv1}, {"cortex-x1"}},
      {"neoverse-v2", {&nv2}, {"cortex-x2", "cortex-x3"}},
      {"apple-m1", {&m1}, {"apple-a14", "apple-m2", "apple-m3", "apple-m4"}},
  };
}

} // namespace bfly::aarch64

#include "Toy.h"

#include "target/x86/X86.h"

namespace bfly::test {
namespace {

enum UnitName : UnitId { Alu, Multiplier, Permuter };

std::vector<InstructionRow> instructions() {
  using enum WordOp;
  const Work simple{{Alu}}, multiply{{Multiplier}};
  // The sum is kept in the register of the first operand.
  const Work accumulate{.units = {Multiplier}, .tied = 0};
  const Pattern product(MulLow, {1, 2});

  std::vector<InstructionRow> rows;
  for (const WordType word : {WordType{16}, WordType{32}})
    rows.insert(rows.end(), {{"add", word, Add, simple},
                             {"sub", word, Sub, simple},
                             {"and", word, And, simple},
                             {"lsr", word, ShiftRight, simple},
                             {"asr", word, ShiftRightSigned, simple},
                             {"mul", word, MulLow, multiply},
                             {"mulh", word, MulHigh, multiply},
                             {"mulhu", word, MulHighUnsigned, multiply},
                             {"mla", word, Pattern(Add, {0, product}), accumulate},
                             {"mls", word, Pattern(Sub, {0, product}), accumulate}});
  return rows;
}

/// A table lookup in two registers does any shuffle.
std::vector<BitShuffle> offerShuffles(unsigned laneBits, WordType) {
  std::vector<BitShuffle> offers = BitShuffle::permutations(laneBits, 0, laneBits);
  for (unsigned bit = 0; bit < laneBits; ++bit)
    offers.push_back(BitShuffle::exchange(laneBits, bit, laneBits));
  return offers;
}

Target makeTarget() {
  return {.name = "toy",
          // No processor has these instructions, so LLVM stands in for them with the host's.
          .platform = x86::portable().platform,
          .vectorBits = 64,
          .leastVectorBits = 64,
          .registers = 12,
          .plansRegisters = true,
          .units = {{Unit::Simple, 8}, {Unit::Multiply, 12, true}, {Unit::Shuffle, 8}},
          .instructions = instructions(),
          .shuffles = {{"tbl", [](const Mask &) { return true; }, {{Permuter}}}},
          .offerShuffles = offerShuffles};
}

Core makeCore() {
  constexpr uint8_t first = 1, second = 2;
  return {.width = 3,
          .scheduler = 24,
          .window = 48,
          .loadsPerCycle = 1,
          .loadLatency = 4,
          .forwardLatency = 5,
          .decoder = {1000, 4000, 2, 1},
          .pipes = {{64, 1, {{first | second, 1}, {first, 4}, {second, 2}}}}};
}

} // namespace

const Architecture &toyArchitecture() {
  static const Target target = makeTarget();
  static const Core core = makeCore();
  static const Architecture toy{{&target}, &target, {{"generic", {&core}}}};
  return toy;
}

} // namespace bfly::test

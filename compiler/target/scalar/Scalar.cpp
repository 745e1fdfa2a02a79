// What each word operation takes in constant-time C, on a 32-bit core that runs one instruction at
// a time.

#include "target/scalar/Scalar.h"

namespace bfly::scalar {
namespace {

enum UnitName : UnitId { Simple, Multiply };

/// One instruction of a unit, and so many simple ones. Whatever could make a mask has a few more
/// than it seems to need, which hide the mask from the C compiler.
Work work(UnitId first, unsigned more = 0) {
  Work all{{first}};
  all.units.append(more, Simple);
  return all;
}

std::vector<InstructionRow> instructions() {
  using enum WordOp;
  std::vector<InstructionRow> rows{{"*", {16}, MulHighRounded, work(Multiply, 1)}};
  auto add = [&](WordType word, llvm::StringRef sign, std::initializer_list<WordOp> ops,
                 const Work &each) {
    for (const WordOp op : ops)
      rows.push_back({sign, word, op, each});
  };
  add({16}, "clamp", {AddSaturated, SubSaturated, AddUnsignedSaturated, SubUnsignedSaturated},
      work(Simple, 7));
  for (const WordType word : {WordType{16}, WordType{32}}) {
    add(word, "+", {Add, Sub}, work(Simple));
    add(word, "|", {Or, Xor}, work(Simple));
    add(word, "&", {And}, work(Simple, 1));
    // A high product's shift costs no more than a low product's extension.
    add(word, "*", {MulLow, MulHigh, MulHighUnsigned}, work(Multiply));
    add(word, ">>", {ShiftLeft, ShiftRight, ShiftRightSigned}, work(Simple, 2));
    add(word, "<", {Greater, Equal}, work(Simple, 4));
    add(word, "pick", {Min, Max, MinUnsigned, MaxUnsigned}, work(Simple, 7));
  }
  return rows;
}

} // namespace

Target makeTarget(const Platform &platform) {
  return {.name = "scalar",
          .platform = &platform,
          // Its IR keeps each word in a vector register, where no compiler makes a branch.
          .leastVectorBits = 128,
          .registers = 16,
          .units = {{Unit::Simple, 8}, {Unit::Multiply, 9}},
          .instructions = instructions(),
          .shuffles = {{"=", [](const Mask &) { return true; }, work(Simple)}}};
}

std::vector<Cpu> cpus() {
  static const Core inOrder{.width = 1,
                            .scheduler = 2,
                            .window = 8,
                            .loadsPerCycle = 1,
                            .loadLatency = 2,
                            .forwardLatency = 2,
                            .decoder = {UINT_MAX, UINT_MAX, 1, 1},
                            .pipes = {{0, 1, {{1, 1}, {1, 1}}}}};
  return {{"generic", {&inOrder}}};
}

} // namespace bfly::scalar

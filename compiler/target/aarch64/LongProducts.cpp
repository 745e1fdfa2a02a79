// Makes each double word when it is first needed, from the terms of its sum.

#include "target/aarch64/LongProducts.h"

#include "target/Rewriter.h"
#include "target/aarch64/Tables.h"

namespace bfly::aarch64 {
namespace {

class Lengthener : Rewriter {
public:
  Lengthener(llvm::ArrayRef<Instruction> old, const Target &target)
      : Rewriter(old, target), type(old[0].type), rows(doubleRows(type.word)), words(old.size()),
        doubles(old.size()) {}

  std::vector<Instruction> run() {
    for (auto [position, instruction] : llvm::enumerate(old)) {
      source = &instruction;
      if (instruction.kind != Instruction::Double)
        words[position] = copy(instruction, words);
      else if (instruction.is(Instruction::Low) || instruction.is(Instruction::High))
        words[position] =
            wordOf(halvesOf(instruction.operands[0]), instruction.is(Instruction::High));
      else if (instruction.is(Instruction::Carried))
        doubles[position] = startCarry();
      else if (instruction.is(Instruction::SetHigh))
        doubles[position] =
            withHigh(halvesOf(instruction.operands[0]), words[instruction.operands[1]]);
    }
    for (auto [position, instruction] : llvm::enumerate(old)) {
      source = &instruction;
      if (instruction.kind == Instruction::Carry)
        body[words[position]].carried = words[instruction.carried];
      else if (instruction.is(Instruction::Carried))
        endCarry(*doubles[position], halvesOf(instruction.carried));
    }
    return std::move(body);
  }

private:
  struct Term {
    unsigned position;
    bool isNegative;
  };

  Halves halvesOf(unsigned position) {
    if (doubles[position])
      return *doubles[position];
    llvm::SmallVector<Term, 16> terms;
    collect({position, false}, terms);
    std::optional<Halves> sum;
    for (const Term term : terms)
      if (!doubles[term.position] && old[term.position].is(Instruction::Multiply)) {
        sum = addProduct(sum, term);
      } else {
        const Halves next = halvesOf(term.position);
        sum = sum ? combine(term.isNegative ? rows.subtract : rows.add, *sum, next) : next;
      }
    return *(doubles[position] = sum);
  }

  /// From left to right, so the first is never negative. A sum with other users stays whole.
  void collect(Term term, llvm::SmallVectorImpl<Term> &terms) const {
    const Instruction &sum = old[term.position];
    if (sum.is(Instruction::Multiply))
      return terms.push_back(term);
    for (auto [side, operand] : llvm::enumerate(sum.operands)) {
      const Term part{operand, term.isNegative != (side == 1 && sum.is(Instruction::Subtract))};
      if (users[operand] == 1 && !doubles[operand])
        collect(part, terms);
      else
        terms.push_back(part);
    }
  }

  Halves addProduct(std::optional<Halves> sum, Term product) {
    const auto &both = !sum                 ? rows.multiply
                       : product.isNegative ? rows.multiplySubtract
                                            : rows.multiplyAdd;
    // In part of a register, the upper lanes are not in its upper half.
    const bool isPartial = target.registerFor(type) != type;
    Halves result;
    for (const unsigned half : {0, 1}) {
      llvm::SmallVector<unsigned, 3> operands;
      if (sum)
        operands.push_back((*sum)[half]);
      for (const unsigned factor : old[product.position].operands)
        operands.push_back(isPartial && half == 1 ? upperLanes(words[factor]) : words[factor]);
      result[half] = operate(both[isPartial ? 0 : half], operands, half == 0 ? ".lower" : ".upper");
    }
    return result;
  }

  unsigned upperLanes(unsigned value) {
    return shuffle(
        value, [&](unsigned lane) { return (lane + type.lanes / 2) % type.lanes; }, ".down");
  }

  unsigned wordOf(Halves halves, bool high) {
    return shuffle(halves, [&](unsigned lane) { return 2 * lane + high; }, "");
  }

  Halves withHigh(Halves halves, unsigned high) {
    const unsigned low = wordOf(halves, false);
    auto zip = [&](unsigned start, llvm::StringRef suffix) {
      return shuffle(
          {low, high}, [&](unsigned lane) { return lane % 2 * type.lanes + start + lane / 2; },
          suffix);
    };
    return {zip(0, ".lower"), zip(type.lanes / 2, ".upper")};
  }

  const VectorType type;
  const DoubleRows &rows;
  /// For each old instruction, whichever it has become.
  std::vector<unsigned> words;
  std::vector<std::optional<Halves>> doubles;
};

} // namespace

void useLongProducts(Loop &loop, const Target &target) {
  if (llvm::none_of(loop.body,
                    [](const Instruction &each) { return each.kind == Instruction::Double; }))
    return;
  loop.body = Lengthener(loop.body, target).run();
  loop.prune();
}

} // namespace bfly::aarch64

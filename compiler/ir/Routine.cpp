// Fills in a routine's constant, checks its ranges, and runs it on words.

#include "ir/Routine.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly {

llvm::StringRef toString(RoutineKind kind) {
  static constexpr llvm::StringLiteral names[] = {"reducer", "multiplier", "product",
                                                  "reducer", "adder",      "subtractor"};
  return names[static_cast<size_t>(kind)];
}

bool Routine::isUnaryIn(unsigned bits) const {
  return inputs.size() == 1 &&
         llvm::all_of(nodes, [&](const WordNode &node) { return node.type.bits == bits; });
}

llvm::SmallVector<unsigned, 2> Routine::variableConstants() const {
  llvm::SmallVector<unsigned, 2> found;
  for (auto [index, node] : llvm::enumerate(nodes))
    if (node.kind == WordNode::Constant && !formula.known(node.constant))
      found.push_back(index);
  return found;
}

llvm::Expected<bool> accepts(const Routine &routine, int64_t constant) {
  if (!routine.condition)
    return true;
  // The condition's nodes come first, and may guard the rest against failing.
  BFLY_TRY(auto values, routine.formula.evaluate(constant, *routine.condition + 1));
  return values.back() != 0;
}

llvm::Expected<Instance> instantiate(const Routine &routine, int64_t constant) {
  auto fail = [&](llvm::SMLoc loc, const llvm::Twine &message, const llvm::Twine &fix = "") {
    std::string when = " when " + routine.constantName + " = " + std::to_string(constant);
    return errorAt(loc, message + (routine.constantName.empty() ? "" : when), fix);
  };
  BFLY_TRY(bool accepted, accepts(routine, constant));
  if (!accepted)
    return fail(routine.loc, "the 'where' clause of '" + routine.name + "' fails");
  BFLY_TRY(auto values, routine.formula.evaluate(constant));

  Instance instance{&routine, constant, std::vector<Word>(routine.nodes.size()), {}, {}};
  for (auto [node, value] : llvm::zip(routine.nodes, instance.words)) {
    if (node.kind != WordNode::Constant)
      continue;
    const WordType word = node.type;
    if (values[node.constant] < word.signedRange().lo ||
        values[node.constant] > word.unsignedRange().hi)
      return fail(node.loc,
                  "the constant " + toString(values[node.constant]) + " does not fit a word",
                  "to keep its low bits, take it % 2^" + llvm::Twine(word.bits));
    value = word.read(static_cast<int64_t>(values[node.constant]), 0);
  }

  auto rangeOf = [&](Routine::Bounds bounds, WordType word) -> llvm::Expected<Interval> {
    Integer lo = values[bounds[0]], hi = values[bounds[1]];
    std::string text = "the range " + toString(lo) + ".." + toString(hi) + " of '" + routine.name;
    if (lo > hi)
      return fail(routine.loc, text + "' is empty");
    if (hi - lo >= word.modulus() || lo < -word.modulus() || hi >= word.modulus())
      return fail(routine.loc, text + "' is too wide for a word");
    return Interval{static_cast<int64_t>(lo), static_cast<int64_t>(hi)};
  };
  for (const Routine::Input &input : routine.inputs) {
    BFLY_TRY(instance.domains.emplace_back(), rangeOf(input.domain, input.type));
  }
  if (routine.claim) {
    BFLY_TRY(instance.claim, rangeOf(*routine.claim, routine.resultType()));
  }
  return instance;
}

Word evaluate(const Instance &instance, llvm::ArrayRef<int64_t> inputs) {
  const std::vector<WordNode> &nodes = instance.routine->nodes;
  llvm::SmallVector<Word, 32> values(instance.words.begin(), instance.words.end());
  llvm::SmallVector<Word, 3> operands;
  for (auto [node, value] : llvm::zip(nodes, values)) {
    if (node.kind == WordNode::Input)
      value = node.type.read(inputs[node.input], 0);
    if (node.kind != WordNode::Operation)
      continue;
    operands.clear();
    for (const unsigned operand : node.operands) {
      const WordType own = nodes[operand].type;
      operands.push_back(node.type.read(own.read(values[operand], own.signedRange().lo), 0));
    }
    value = applyWordOp(node.op, node.type, operands);
  }
  return values.back();
}

} // namespace bfly

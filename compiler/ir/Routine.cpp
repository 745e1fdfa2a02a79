#include "ir/Routine.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly {

llvm::StringRef toString(RoutineKind kind) {
  static constexpr llvm::StringLiteral names[] = {"reducer", "multiplier", "product", "adder",
                                                  "subtractor"};
  return names[static_cast<size_t>(kind)];
}

llvm::Expected<bool> accepts(const Routine &routine, int64_t constant) {
  if (!routine.condition)
    return true;
  // The condition's terms come first, and may guard the rest against failing.
  BFLY_TRY(auto values, routine.formula.evaluate(constant, *routine.condition + 1));
  return values.back() != 0;
}

llvm::Expected<Instance> instantiate(const Routine &routine, int64_t constant, WordType word) {
  auto fail = [&](llvm::SMLoc loc, const llvm::Twine &message, const llvm::Twine &fix = "") {
    std::string when = " when " + routine.constantName + " = " + std::to_string(constant);
    return errorAt(loc, message + (routine.constantName.empty() ? "" : when), fix);
  };
  BFLY_TRY(bool accepted, accepts(routine, constant));
  if (!accepted)
    return fail(routine.loc, "the 'where' clause of '" + routine.name + "' fails");
  BFLY_TRY(auto values, routine.formula.evaluate(constant));

  Instance instance{&routine, word, constant, std::vector<Word>(routine.nodes.size()), {}, {}};
  for (auto [node, value] : llvm::zip(routine.nodes, instance.words)) {
    if (node.kind != WordNode::Constant)
      continue;
    if (values[node.a] < word.signedRange().lo || values[node.a] > word.unsignedRange().hi)
      return fail(node.loc, "the constant " + toString(values[node.a]) + " does not fit a word",
                  "to keep its low bits, take it % 2^" + llvm::Twine(word.bits));
    value = word.read(static_cast<int64_t>(values[node.a]), 0);
  }

  auto rangeOf = [&](Routine::Bounds bounds) -> llvm::Expected<Interval> {
    Integer lo = values[bounds[0]], hi = values[bounds[1]];
    std::string text = "the range " + toString(lo) + ".." + toString(hi) + " of '" + routine.name;
    if (lo > hi)
      return fail(routine.loc, text + "' is empty");
    if (hi - lo >= word.modulus() || lo < -word.modulus() || hi >= word.modulus())
      return fail(routine.loc, text + "' is too wide for a word");
    return Interval{static_cast<int64_t>(lo), static_cast<int64_t>(hi)};
  };
  for (Routine::Bounds bounds : routine.domains) {
    BFLY_TRY(instance.domains.emplace_back(), rangeOf(bounds));
  }
  if (routine.claim) {
    BFLY_TRY(instance.claim, rangeOf(*routine.claim));
  }
  return instance;
}

Word evaluate(const Instance &instance, int64_t a, int64_t b) {
  llvm::SmallVector<Word, 32> values(instance.words.begin(), instance.words.end());
  for (auto [node, value] : llvm::zip(instance.routine->nodes, values))
    if (node.kind == WordNode::Input)
      value = instance.word.read(node.a == 0 ? a : b, 0);
    else if (node.kind == WordNode::Operation)
      value = applyWordOp(node.op, instance.word, values[node.a], values[node.b]);
  return values.back();
}

} // namespace bfly

// Flattens trees of sums, and adds their terms up again, routine by routine.

#include "verify/machine/Regroup.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"

namespace bfly::verify {
namespace {

/// Pairing the terms takes quadratic time.
constexpr size_t maxTerms = 128;

bool isAddition(const Step &step) {
  return step.kind == Step::Compute && (step.op == Op::Add || step.op == Op::Sub);
}

/// Whether the vector is a value in its own right, and not part of a routine.
bool isFinished(const Vector &vector) { return !vector.has(Fact::Open) && !vector.has(Fact::Lost); }

} // namespace

bool flattenSums(Program &program) {
  const std::vector<unsigned> uses = program.countUses();
  // The additions of this block that no later one has taken in. No register changes between two
  // steps of a block, so a later step may read their terms in their place.
  llvm::DenseMap<uint32_t, std::pair<Step *, std::vector<Addend>>> trees;
  for (Step &step : program.steps) {
    if (llvm::is_contained({Step::Branch, Step::Return, Step::ReturnIsZero}, step.kind)) {
      for (auto &[root, terms] : llvm::make_second_range(trees)) {
        if (terms.size() == 2)
          continue;
        root->kind = Step::Sum;
        root->sum = program.sums.size();
        program.sums.push_back(std::move(terms));
      }
      trees.clear();
    }
    if (!isAddition(step))
      continue;
    std::vector<Addend> terms;
    for (const Addend operand : {Addend{step.x, false}, Addend{step.y, step.op == Op::Sub}}) {
      const auto inner = trees.find(operand.vector);
      if (inner == trees.end() || uses[operand.vector] != 1 ||
          inner->second.second.size() > maxTerms / 2) {
        terms.push_back(operand);
        continue;
      }
      for (const Addend term : inner->second.second)
        terms.push_back({term.vector, term.negated != operand.negated});
      trees.erase(inner);
    }
    trees[step.result] = {&step, std::move(terms)};
  }
  return !program.sums.empty();
}

VectorRef addRegrouped(Values &domain, llvm::SmallVector<SignedVector> terms, uint32_t step) {
  auto add = [&](SignedVector x, SignedVector y) -> SignedVector {
    if (x.negated)
      std::swap(x, y);
    return {domain.apply(x.negated == y.negated ? Op::Add : Op::Sub, x.vector, y.vector, step),
            x.negated};
  };
  // Joins each term with the later ones for which `join` gives a sum.
  auto joinAll = [&](auto join) {
    for (size_t i = 0; i < terms.size(); ++i)
      for (size_t j = i + 1; j < terms.size(); ++j)
        if (std::optional<SignedVector> sum = join(terms[i], terms[j])) {
          terms[i] = std::move(*sum);
          terms.erase(terms.begin() + j--);
        }
  };
  using Joined = std::optional<SignedVector>;
  joinAll([&](const SignedVector &x, const SignedVector &y) {
    return x.vector->families[0] == y.vector->families[0] ? Joined(add(x, y)) : std::nullopt;
  });
  joinAll([&](const SignedVector &x, const SignedVector &y) -> Joined {
    if (isFinished(*x.vector) || isFinished(*y.vector))
      return std::nullopt;
    SignedVector sum = add(x, y);
    return isFinished(*sum.vector) ? Joined(sum) : std::nullopt;
  });
  joinAll([&](const SignedVector &x, const SignedVector &y) { return Joined(add(x, y)); });
  // The first term of a tree is never negated, and so neither is the whole.
  return terms.front().vector;
}

} // namespace bfly::verify

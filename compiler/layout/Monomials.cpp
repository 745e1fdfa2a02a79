// Modulo x^d - c, the power x^k is c^(k / d) x^(k mod d). A product by it turns each leaf, and what
// comes round gains another c.

#include "layout/Monomials.h"

#include "ir/Modular.h"
#include "layout/Memory.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly {
namespace {

/// A value of the operand, and the factor on it. Without an index it is 0.
struct ShiftedTerm {
  std::optional<unsigned> index;
  int64_t factor = 0;
};

/// c^(turns), in the leaf of an index.
int64_t wrapsAt(const NodeBuilder &builder, unsigned index, unsigned turns) {
  const Step &step = builder.step;
  return turns == 0 ? 1 : powMod(step.constants[index / step.degree], turns, builder.q);
}

NodeId gatherTerms(NodeBuilder &builder, llvm::ArrayRef<Source> sourceOf,
                   llvm::function_ref<ShiftedTerm(unsigned)> termOf, unsigned base) {
  std::vector<Source> sources;
  bool areUnits = true;
  for (const unsigned index : indicesOf(builder.step.lanes, base)) {
    const std::optional<unsigned> from = termOf(index).index;
    sources.push_back(from ? sourceOf[*from] : Source{});
    areUnits &= from.has_value();
  }
  const NodeId words = pick(builder, std::move(sources), base);
  auto factor = [&](unsigned index) { return termOf(index).factor; };
  return areUnits ? builder.relabel(words, factor, base) : builder.scale(words, factor, base);
}

} // namespace

Vectors expandMonomial(NodeBuilder &builder) {
  const Step &step = builder.step;
  auto valueAt = [&](unsigned index) {
    return index % step.degree != step.power % step.degree
               ? 0
               : mulMod(step.factor, wrapsAt(builder, index, step.power / step.degree), builder.q);
  };
  Vectors result;
  for (const unsigned base : basesOf(step.lanes, step.length))
    if (llvm::any_of(indicesOf(step.lanes, base), valueAt))
      result[base] = builder.constant(valueAt, base);
  return result;
}

Vectors expandShift(NodeBuilder &builder, const Vectors &value, const Ring &ring) {
  const Step &step = builder.step;
  const std::vector<Source> sourceOf = sourcesIn(value, step);
  auto inLeaf = [&](unsigned index) {
    const unsigned place = index % step.degree, turn = step.power % step.degree;
    return ShiftedTerm{index - place + (place + step.degree - turn) % step.degree,
                       wrapsAt(builder, index, step.power / step.degree + (place < turn))};
  };
  Vectors result;
  for (const unsigned base : basesOf(step.lanes, step.length)) {
    if (!step.constants.empty()) {
      result.set(base, gatherTerms(builder, sourceOf, inLeaf, base));
      continue;
    }
    NodeId total = zero;
    for (const Overlap &overlap : overlapsOf(ring)) {
      auto inOverlap = [&](unsigned index) {
        const unsigned from = index + overlap.shift - step.power;
        return overlap.first <= index && index < overlap.end && from < ring.n
                   ? ShiftedTerm{from, overlap.negative ? -1 : 1}
                   : ShiftedTerm{};
      };
      total = builder.plus(total, gatherTerms(builder, sourceOf, inOverlap, base), base);
    }
    result.set(base, total);
  }
  return result;
}

} // namespace bfly

// Bounds the function over the integers, from the ranges of the inputs.

#include "verify/spec/Narrow.h"

namespace bfly::verify {
namespace {

/// Shared nodes are visited along each path.
constexpr unsigned maxVisits = 1 << 18;
/// A coefficient of x^k a, for k < n, is a sum of at most so many of a's, with signs.
constexpr int64_t maxOverlaps = 3;

class Bounder {
public:
  Bounder(const Contract &contract, const Basis &basis)
      : contract(contract), field(contract.field), basis(basis) {}

  /// A range with an integer that is congruent to each value of factor * node, in the basis. None
  /// if it would hold q values, and so say nothing.
  std::optional<Range> bound(unsigned node, Residue factor) {
    const std::optional<Range> range =
        ++visits <= maxVisits ? compute(contract.function[node], factor) : std::nullopt;
    return range && range->span() < field.q ? range : std::nullopt;
  }

private:
  int64_t centred(int64_t value) const {
    return field.reduce(value + field.q / 2) - int64_t{field.q / 2};
  }

  /// It is moved by a multiple of q to near 0, which keeps later products small.
  std::optional<Range> multiply(std::optional<Range> x, std::optional<Range> y) const {
    if (!x || !y)
      return std::nullopt;
    const auto [lo, hi] = std::minmax({x->lo * y->lo, x->lo * y->hi, x->hi * y->lo, x->hi * y->hi});
    if (hi - lo >= field.q)
      return std::nullopt;
    return Range{centred(lo), centred(lo) + hi - lo};
  }
  std::optional<Range> times(int64_t factor, std::optional<Range> x) const {
    return multiply(Range{centred(factor), centred(factor)}, x);
  }

  /// A sum of so many terms in a range. Outside a cyclic ring, some are negated or left out.
  std::optional<Range> overlap(int64_t terms, std::optional<Range> term) const {
    if (!term)
      return std::nullopt;
    const int64_t most = std::max(-term->lo, term->hi);
    const Range each = contract.ring.kind == Ring::Cyclic ? *term : Range{-most, most};
    return Range{terms * each.lo, terms * each.hi};
  }

  std::optional<Range> product(const Formula &formula, Residue factor) {
    const Formula &right = contract.function[formula.y];
    if (!basis.radices.empty())
      return std::nullopt;
    if (right.kind == Formula::Monomial)
      return overlap(contract.ring.tail().size() == 1 ? 1 : maxOverlaps,
                     bound(formula.x, field.multiply(factor, field.reduce(right.factor))));
    return overlap(contract.ring.productWeight(),
                   multiply(bound(formula.x, factor), bound(formula.y, 1)));
  }

  std::optional<Range> compute(const Formula &formula, Residue factor) {
    const Residue multiple = field.multiply(factor, field.reduce(formula.factor));
    switch (formula.kind) {
    case Formula::Input: {
      const Argument &input = contract.inputs[formula.input];
      if (input.basis.radices != basis.radices || input.basis.root != basis.root)
        return std::nullopt;
      return times(field.multiply(factor, field.inverse(input.scale)), input.residues(field));
    }
    case Formula::Monomial:
      if (formula.power != 0 && !basis.radices.empty())
        return std::nullopt;
      return Range{std::min<int64_t>(centred(multiple), 0),
                   std::max<int64_t>(centred(multiple), 0)};
    case Formula::Multiple:
      return bound(formula.x, multiple);
    case Formula::Sum:
    case Formula::Difference: {
      const std::optional<Range> x = bound(formula.x, factor);
      const std::optional<Range> y =
          bound(formula.y, formula.kind == Formula::Sum ? factor : field.reduce(-int64_t{factor}));
      return x && y ? times(1, Range{x->lo + y->lo, x->hi + y->hi}) : std::nullopt;
    }
    case Formula::Product:
      return product(formula, factor);
    case Formula::Inverse:
      break;
    }
    return std::nullopt;
  }

  const Contract &contract;
  Field field;
  const Basis &basis;
  unsigned visits = 0;
};

} // namespace

Contract widenNarrowOutputs(Contract contract) {
  const int64_t q = contract.field.q;
  llvm::ArrayRef<unsigned> results = contract.results;
  for (Argument &output : contract.outputs) {
    const Range narrow = output.range;
    Bounder bounder(contract, output.basis);
    auto fits = [&](unsigned node) {
      const std::optional<Range> range = bounder.bound(node, output.scale);
      return range && contract.field.reduce(range->lo - narrow.lo) + range->span() <= narrow.span();
    };
    if (narrow.span() + 1 < q && !output.compressed && !output.cacheOf &&
        llvm::all_of(results.take_front(output.count), fits)) {
      const Width width = output.width;
      const int64_t least = narrow.hi >= width.count() / 2 ? 0 : width.leastSigned();
      output.range = {std::max(narrow.hi - q + 1, least),
                      std::min(narrow.lo + q - 1, least + width.count() - 1)};
    }
    results = results.drop_front(output.count);
  }
  return contract;
}

} // namespace bfly::verify

// Bounds an expression over the integers, by intervals. The verifier has rules of its own that must
// be as tight.

#include "front/Narrow.h"

#include "ir/Modular.h"

#include "llvm/Support/FormatVariadic.h"

namespace bfly {
namespace {

using Bound = std::optional<Interval>;

struct IntegerBounds {
  const Kernel &kernel;
  const Ring &ring;
  Basis basis;

  int64_t centred(int64_t value) const { return modulo(value + ring.q / 2, ring.q) - ring.q / 2; }

  /// A range of q values says nothing, and any other may be moved by a multiple of q.
  Bound settled(Interval range) const {
    const int64_t low = centred(range.lo);
    return range.size() <= ring.q ? Bound({low, low + range.size() - 1}) : std::nullopt;
  }

  Bound product(Bound a, Bound b) const {
    if (!a || !b)
      return std::nullopt;
    const auto [lo, hi] = std::minmax({a->lo * b->lo, a->lo * b->hi, a->hi * b->lo, a->hi * b->hi});
    return settled({lo, hi});
  }

  /// Outside a cyclic ring, terms that wrap around change their sign.
  Bound sumOf(int64_t count, Bound term) const {
    if (!term || basis.levels > 0)
      return std::nullopt;
    const Interval each =
        ring.kind == RingKind::Cyclic ? *term : Interval{-term->magnitude(), term->magnitude()};
    return settled({count * each.lo, count * each.hi});
  }

  /// Of each value of factor * expr, in the basis.
  Bound of(const RingExpr &expr, int64_t factor) const {
    const int64_t q = ring.q, multiple = mulMod(factor, expr.factor, q);
    switch (expr.kind) {
    case RingExpr::Argument: {
      const Type &type = kernel.arguments[expr.argument].type;
      const int64_t ratio = centred(mulMod(factor, invMod(type.scale, q), q));
      return type.basis == basis ? product(Interval{ratio, ratio}, type.residues().range)
                                 : std::nullopt;
    }
    case RingExpr::Monomial:
      return expr.power == 0 || basis.levels == 0
                 ? Bound(hull({0, 0}, {centred(multiple), centred(multiple)}))
                 : std::nullopt;
    case RingExpr::Apply:
    case RingExpr::Reduce:
      return of(expr.operands[0], factor);
    case RingExpr::Times:
      return of(expr.operands[0], multiple);
    case RingExpr::Shift:
      return sumOf(ring.isBinomial() ? 1 : 3, of(expr.operands[0], factor));
    case RingExpr::Mul:
      return sumOf(termsPerCoefficient(ring),
                   product(of(expr.operands[0], factor), of(expr.operands[1], 1)));
    case RingExpr::Add:
    case RingExpr::Sub: {
      const Bound a = of(expr.operands[0], factor);
      const Bound b =
          of(expr.operands[1], expr.kind == RingExpr::Add ? factor : modulo(-factor, q));
      return a && b ? settled(*a + *b) : std::nullopt;
    }
    case RingExpr::Inverse:
      break;
    }
    return std::nullopt;
  }
};

} // namespace

llvm::Expected<Interval> widenNarrowResult(const Kernel &kernel, unsigned result, const Ring &ring,
                                           llvm::SMLoc loc) {
  const Type &type = kernel.results[result].type;
  const Interval range = type.range;
  const IntegerBounds bounds{kernel, ring, type.basis};
  for (const RingExpr &expr : kernel.bodyOf(result)) {
    const Bound bound = type.form == Type::Cache ? std::nullopt : bounds.of(expr, type.scale);
    if (bound && modulo(bound->lo - range.lo, ring.q) + bound->size() <= range.size())
      continue;
    const std::string start =
        llvm::formatv("the output range {0} holds {1} values, fewer than q = {2}", toString(range),
                      range.size(), ring.q);
    if (bound)
      return errorAt(loc, start + ", and the result is only known to lie in " + toString(*bound),
                     "widen it to hold that");
    return errorAt(loc, start + ", and the result is not known to be small",
                   llvm::formatv("widen it to hold every residue, as 0..{0} does, or to round the "
                                 "result, write 'compressed D' in its place",
                                 ring.q - 1));
  }
  return intersect({range.hi - ring.q + 1, range.lo + ring.q - 1},
                   type.word.isSigned(range) ? type.word.signedRange() : type.word.unsignedRange());
}

} // namespace bfly

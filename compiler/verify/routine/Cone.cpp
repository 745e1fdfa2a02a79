// Summarises plain sums directly, and sends any other cone to enumeration or to algebra.

#include "verify/routine/Cone.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

#include <type_traits>

namespace bfly::verify {
namespace {

/// Keeps the memo under about 100 MB.
constexpr unsigned maxKnown = 1 << 17;

/// On fewer values than this, a square may be affine by chance.
constexpr int64_t fewValues = 16;

bool isPlainSum(const Cone &cone) {
  const Gate &last = cone.gates.back();
  return cone.gates.size() == 3 && (last.op == Op::Add || last.op == Op::Sub) &&
         cone.gates[1].kind != Gate::Operation && last.x != last.y;
}

/// Sums are the commonest cones, and their ranges rarely repeat, so they bypass the memo.
std::optional<Summary> summariseSum(const Cone &cone, Field field) {
  const Width width = cone.width;
  const Gate &last = cone.gates.back();
  Summary sum;
  int64_t constant = 0;
  auto include = [&](uint16_t position, bool negated) {
    const Gate &gate = cone.gates[position];
    sum.range.lo += negated ? -gate.range.hi : gate.range.lo;
    sum.range.hi += negated ? -gate.range.lo : gate.range.hi;
    if (gate.kind == Gate::Constant)
      constant += negated ? -gate.range.lo : gate.range.lo;
    else
      sum.terms.push_back({Residue(negated ? field.q - 1 : 1), int8_t(position)});
  };
  include(last.x, false);
  include(last.y, last.op == Op::Sub);
  // Mod a power of two, a sum may wrap and stay congruent.
  if (sum.range.span() >= width.count() && !field.isPowerOfTwo())
    return std::nullopt;
  if (sum.range.span() >= width.count())
    sum.range = {width.leastSigned(), ~width.leastSigned()};

  // Any multiple of R may be added. This one keeps repeated sums from drifting.
  if (sum.range.lo < width.leastSigned() || sum.range.hi >= width.count()) {
    const int64_t shift = width.asSigned(sum.range.lo) - sum.range.lo;
    sum.range = {sum.range.lo + shift, sum.range.hi + shift};
    constant += shift;
  }
  sum.constant = constant == 0 ? 0 : field.reduce(constant);
  return sum;
}

/// Most cones end in the middle of a routine, and a few runs show that sooner than algebra does.
/// At evenly spaced inputs, a polynomial of degree 2 has third differences of 0. This only turns
/// cones away, so no proof rests on it.
bool mayBeQuadratic(const Cone &cone, Field field) {
  constexpr int64_t runs = 8;
  const Width width = cone.width;
  std::array<Word, runs> results{};
  llvm::SmallVector<Word, 24> words(cone.gates.size());
  for (int64_t run = 0; run < runs; ++run) {
    for (auto [gate, word] : llvm::zip_equal(cone.gates, words))
      word = gate.kind == Gate::Operation
                 ? width.evaluate(gate.op, words[gate.x], words[gate.y])
                 : width.wrap(gate.range.lo + gate.range.span() / (runs - 1) * run);
    results[run] = words.back();
  }
  return llvm::any_of(std::array{width.leastSigned(), int64_t{0}}, [&](int64_t base) {
    auto at = [&](int64_t run) { return width.readFrom(base, results[run]); };
    return llvm::all_of(llvm::seq(runs - 3), [&](int64_t run) {
      return field.reduce(at(run + 3) - 3 * at(run + 2) + 3 * at(run + 1) - at(run)) == 0;
    });
  });
}

/// Algebra bounds a reduction by shifts as if every quotient had every remainder, which is false at
/// the ends of the leaf's range. So this halves the pieces of that range that set the bounds.
void tighten(const Cone &cone, Field field, Summary &summary) {
  constexpr unsigned maxHalvings = 64;
  std::vector<std::pair<Range, Range>> pieces{{cone.gates[0].range, summary.range}};
  auto highest = [&] {
    return llvm::max_element(pieces, [](auto &x, auto &y) { return x.second.hi < y.second.hi; });
  };
  auto lowest = [&] {
    return llvm::min_element(pieces, [](auto &x, auto &y) { return x.second.lo < y.second.lo; });
  };
  Cone part = cone;
  for (unsigned halvings = 0; halvings < maxHalvings; ++halvings) {
    const auto piece = halvings % 2 == 0 ? highest() : lowest();
    const auto [leaf, known] = *piece;
    if (leaf.span() < maxEnumerated)
      continue;
    pieces.erase(piece);
    const int64_t middle = leaf.lo + leaf.span() / 2;
    for (const Range half : {Range{leaf.lo, middle}, Range{middle + 1, leaf.hi}}) {
      part.gates[0].range = half;
      // A word is one integer of the known range, which has at most R.
      const std::optional<Summary> bound = half.span() < maxEnumerated
                                               ? summariseByEnumeration(part, field)
                                               : summariseByAlgebra(part, field);
      const int64_t least = bound ? cone.width.readFrom(known.lo, bound->range.lo) : 0;
      const bool isInside = bound && least + bound->range.span() <= known.hi;
      pieces.emplace_back(half, isInside ? Range{least, least + bound->range.span()} : known);
    }
  }
  summary.range = {lowest()->second.lo, highest()->second.hi};
}

} // namespace

const std::optional<Summary> &Summariser::summarise(const Cone &cone) {
  if (isPlainSum(cone))
    return latestSum = summariseSum(cone, field);

  llvm::StringMap<std::optional<Summary>> &known = memos[cone.width.bits];
  if (known.size() >= maxKnown)
    known.clear();
  static_assert(std::has_unique_object_representations_v<Gate>, "the bytes are the key");
  const llvm::StringRef key(reinterpret_cast<const char *>(cone.gates.data()),
                            cone.gates.size_in_bytes());
  auto [entry, isNew] = known.try_emplace(key);
  std::optional<Summary> &summary = entry->second;
  if (!isNew)
    return summary;

  const bool multipliesVariables = llvm::any_of(cone.gates, [&](const Gate &gate) {
    return gate.kind == Gate::Operation && isMultiply(gate.op) &&
           cone.gates[gate.x].kind != Gate::Constant && cone.gates[gate.y].kind != Gate::Constant;
  });
  // Enumeration decides whether a function of one word is affine. On a few values a square may be
  // too, but that is not the identity that its contract states.
  const int64_t span = cone.gates[0].range.span();
  const bool isEnumerable =
      cone.leaves == 1 && span < maxEnumerated && (span >= fewValues || !multipliesVariables);
  // The bounds of 32-bit words should not depend on whether a range is short enough to run.
  if ((!isEnumerable || multipliesVariables || cone.width.bits > 16) && mayBeQuadratic(cone, field))
    summary = summariseByAlgebra(cone, field);
  auto has = [&](Op op) {
    return llvm::any_of(cone.gates, [&](const Gate &gate) {
      return gate.kind == Gate::Operation && gate.op == op;
    });
  };
  if (summary && cone.leaves == 1 && !isEnumerable && has(Op::ShrS) && has(Op::Mul) &&
      !has(Op::MulHighS) && !has(Op::MulHighU))
    tighten(cone, field, *summary);
  if (isEnumerable && !summary)
    summary = summariseByEnumeration(cone, field);
  return summary;
}

} // namespace bfly::verify

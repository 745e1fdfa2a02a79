#include "verify/Cone.h"

#include "llvm/ADT/STLExtras.h"

#include <type_traits>

namespace bfly::verify {
namespace {

/// Keeps the memo under about 100 MB.
constexpr unsigned maxKnown = 1 << 18;

bool isPlainSum(const Cone &cone) {
  const Gate &last = cone.gates.back();
  return cone.gates.size() == 3 && (last.op == Op::Add || last.op == Op::Sub) &&
         cone.gates[1].kind != Gate::Operation && last.x != last.y;
}

/// Sums are the commonest cones, and their ranges rarely repeat, so they bypass the memo.
std::optional<Summary> summariseSum(const Cone &cone, Field field) {
  const Gate &last = cone.gates.back();
  Summary sum;
  int32_t constant = 0;
  auto include = [&](uint8_t position, bool negated) {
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
  if (sum.range.width() >= wordCount)
    return std::nullopt;

  // Any multiple of 2^16 may be added. This one keeps repeated sums from drifting.
  if (sum.range.lo < leastSigned || sum.range.hi >= wordCount) {
    const int32_t shift = static_cast<int16_t>(sum.range.lo) - sum.range.lo;
    sum.range = {sum.range.lo + shift, sum.range.hi + shift};
    constant += shift;
  }
  sum.constant = constant == 0 ? 0 : field.reduce(constant);
  return sum;
}

} // namespace

const std::optional<Summary> &Summariser::summarise(const Cone &cone) {
  if (isPlainSum(cone))
    return latestSum = summariseSum(cone, field);

  if (known.size() >= maxKnown)
    known.clear();
  static_assert(std::has_unique_object_representations_v<Gate>, "the bytes are the key");
  const llvm::StringRef key(reinterpret_cast<const char *>(cone.gates.data()),
                            cone.gates.size_in_bytes());
  auto [entry, isNew] = known.try_emplace(key);
  std::optional<Summary> &summary = entry->second;
  if (!isNew)
    return summary;

  if (cone.leaves == 1)
    summary = summariseByEnumeration(cone, field);
  // Enumeration decides whether a function of one word is affine, which leaves only squares.
  const bool multipliesVariables = llvm::any_of(cone.gates, [&](const Gate &gate) {
    return gate.kind == Gate::Operation && gate.op == Op::Mul &&
           cone.gates[gate.x].kind != Gate::Constant && cone.gates[gate.y].kind != Gate::Constant;
  });
  if (!summary && (cone.leaves > 1 || multipliesVariables))
    summary = summariseByAlgebra(cone, field);
  return summary;
}

} // namespace bfly::verify

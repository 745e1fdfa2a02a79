// Compression is round(2^D v / q) mod 2^D. There are three ways to it, for an odd q:
//
// - A quotient: the high bits of the product of v and a constant near 2^k / q.
// - A fraction: the top D bits of v / q mod 1, from a constant of two words. Multiples of q drop
//   out, so v need not be reduced.
// - A remainder: if r is 2^D v mod q, centred, the result is (2^D v - r) / q, or -r / q mod 2^D.
//
// The first two round their constants, so they are tried on every word. The third is always exact.

#include "ir/Rounding.h"

#include "ir/Modular.h"

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/STLExtras.h"

namespace bfly {
namespace {

using enum WordOp;

/// Each step takes the value before it, and a constant. Shifts by 0 are left out.
Formulation chain(std::initializer_list<std::pair<WordOp, int64_t>> links, Formulation start = {}) {
  for (const auto &[op, constant] : links)
    if (constant != 0 || info(op).family != WordOpInfo::Shift)
      start.steps.push_back({op, unsigned(start.steps.size()), std::nullopt, constant});
  return start;
}

/// Those that the target has, from the cheapest on.
std::vector<Formulation> byPrice(std::vector<Formulation> all, Rounding::Price price) {
  std::vector<std::pair<unsigned, size_t>> ranks;
  for (auto [index, formulation] : llvm::enumerate(all)) {
    std::optional<unsigned> total = 0;
    for (const Formulation::Step &step : formulation.steps)
      total = total && price(step.op) ? std::optional(*total + *price(step.op)) : std::nullopt;
    if (total)
      ranks.emplace_back(*total, index);
  }
  llvm::sort(ranks);
  std::vector<Formulation> sorted;
  sorted.reserve(ranks.size());
  for (const size_t index : llvm::make_second_range(ranks))
    sorted.push_back(std::move(all[index]));
  return sorted;
}

} // namespace

bool Rounding::isExact(const Formulation &formulation, int64_t value) const {
  llvm::SmallVector<Word, 8> values{Word(word.read(value, 0))};
  for (const auto &[op, x, y, constant] : formulation.steps)
    values.push_back(
        applyWordOp(op, word, {values[x], y ? values[*y] : Word(word.read(constant, 0))}));
  return values.back() == compress(modulo(value, q));
}

std::vector<Formulation> Rounding::byFractions() const {
  const int64_t size = word.modulus(), half = size >> (bits + 1);
  std::vector<Formulation> all;
  for (const int64_t reciprocal : {size * size / q, size * size / q + 1})
    for (const int64_t offset : {half, half + 1, half - 1}) {
      const int64_t low = word.read(reciprocal, word.signedRange()),
                    high = (reciprocal - low) / size;
      for (const auto &[op, factor] : {std::pair(MulHigh, low), {MulDoubled, low / 2}})
        all.push_back(chain({{Add, offset}, {ShiftRight, word.bits - bits}},
                            {{{MulLow, 0, {}, high}, {op, 0, {}, factor}, {Add, 1, 2}}}));
    }
  return all;
}

std::vector<Formulation> Rounding::byQuotients() const {
  const int64_t size = word.modulus(), mask = (int64_t{1} << bits) - 1, half = q >> (bits + 1);
  std::vector<Formulation> all;
  for (int64_t shift = 0; shift < word.bits - 1; ++shift)
    for (const int64_t up : {0, 1}) {
      const int64_t factor = (size << (bits + shift)) / q + up;
      const int64_t doubled = (size << (bits + shift)) / (2 * q) + up;
      for (const int64_t offset : {half, half + 1})
        if (factor < size)
          all.push_back(
              chain({{Add, offset}, {MulHighUnsigned, factor}, {ShiftRight, shift}, {And, mask}}));
      if (factor < size / 2 && shift > 0)
        all.push_back(
            chain({{MulHigh, factor}, {MulHighRounded, size >> (shift + 1)}, {And, mask}}));
      if (doubled < size / 2 && shift == 0)
        all.push_back(chain({{MulHighRounded, doubled}, {And, mask}}));
      if (doubled < size / 2)
        all.push_back(chain({{shift == 0 ? MulDoubledRounded : MulDoubled, doubled},
                             {ShiftRightRounded, shift},
                             {And, mask}}));
    }
  return all;
}

/// The widest range around 0 on which a fraction that every target has is exact, if reducers can
/// bring a word there.
std::optional<Interval> Rounding::widestFraction() const {
  std::optional<Interval> widest;
  if (word.bits != 16)
    return widest;
  const Interval limits = word.signedRange();
  for (const Formulation &fraction : byFractions()) {
    if (fraction.steps[1].op != MulHigh || !isExact(fraction, 0))
      continue;
    Interval range{0, 0};
    while (range.lo > limits.lo && isExact(fraction, range.lo - 1))
      --range.lo;
    while (range.hi < limits.hi && isExact(fraction, range.hi + 1))
      ++range.hi;
    if (range.contains({0, q - 1}) && (!widest || range.size() > widest->size()))
      widest = range;
  }
  return widest;
}

Rounding::Domain Rounding::domain() const {
  if (q % 2 == 0)
    return {word.bits == 16 ? word.signedRange() : Interval{0, q - 1}};
  if (const std::optional<Interval> range = widestFraction())
    return {*range};
  return {{-(q / 2), q / 2}, powMod(2, bits, q)};
}

Formulation Rounding::compression(Interval range, Price price) const {
  const int64_t mask = (int64_t{1} << bits) - 1;
  if (q % 2 == 0) {
    const int dropped = llvm::countr_zero(uint64_t(q)) - int(bits);
    return dropped > 0 ? chain({{Add, 1 << (dropped - 1)}, {ShiftRight, dropped}, {And, mask}})
                       : chain({{ShiftLeft, -dropped}, {And, mask}});
  }
  if (!widestFraction()) {
    const int64_t inverse = llvm::APInt(word.bits, q).multiplicativeInverse().getZExtValue();
    return chain({{MulLow, -inverse}, {And, mask}});
  }
  std::vector<Formulation> all = byQuotients();
  llvm::append_range(all, byFractions());
  for (Formulation &formulation : byPrice(std::move(all), price)) {
    int64_t value = range.lo;
    while (value <= range.hi && isExact(formulation, value))
      ++value;
    if (value > range.hi)
      return std::move(formulation);
  }
  llvm_unreachable("a fraction is exact on all of the domain");
}

Formulation Rounding::decompression(Price price) const {
  const unsigned spare = word.bits - bits;
  if (q % (int64_t{1} << bits) == 0)
    return {{}, unsigned(llvm::countr_zero(uint64_t(q))) - bits};
  // The top bit of the low product rounds the high one.
  std::vector<Formulation> all{{{{MulHighUnsigned, 0, {}, q},
                                 {MulLow, 0, {}, q},
                                 {ShiftRight, 2, {}, word.bits - 1},
                                 {Add, 1, 3}},
                                spare}};
  if (q < int64_t{1} << spare)
    all.push_back(chain({{MulLow, q}, {Add, int64_t{1} << (bits - 1)}, {ShiftRight, bits}}));
  for (const WordOp op : {MulHighRounded, MulDoubledRounded})
    if (spare > 0 && word.signedRange().contains(q))
      all.push_back(chain({{op, q}}, {{}, spare - 1}));
  return byPrice(std::move(all), price).front();
}

} // namespace bfly

// Summarises a function of one word by running it on every value in range. The result is affine
// mod q exactly if all differences between neighbours are congruent.

#include "verify/routine/Cone.h"

#include <array>
#include <memory>

namespace bfly::verify {
namespace {

/// Most cones are the middle of some routine, and fail within the short first block.
constexpr int64_t firstBlock = 17;
constexpr int64_t fullBlock = 513;

/// Rows get one more word than the differences they give, rounded up to whole vectors.
constexpr int64_t rowStride = 544;

/// One way to read the results as integers: from `base` to base + R - 1. T holds a word.
template <typename T> struct Reading {
  int64_t base = 0;
  bool affine = true;
  Residue slope = 0;
  /// The extremes so far, less the base.
  T least = std::numeric_limits<T>::max();
  T greatest = 0;

  int64_t read(T word) const { return static_cast<T>(word - base) + base; }
};

/// Extends a reading over more results.
template <typename T>
[[gnu::always_inline]] inline void scanEach(Reading<T> &reading, const T *results, int count, T q) {
  const T base = reading.base;
  const T reciprocal = (uint64_t{std::numeric_limits<T>::max()} + 1) / q;
  const T rise = reading.slope;
  const T fall = rise == 0 ? 0 : q - rise;
  T least = std::min<T>(reading.least, results[0] - base);
  T greatest = std::max<T>(reading.greatest, results[0] - base);
  T mismatch = 0;
  for (int i = 1; i < count; ++i) {
    const T previous = results[i - 1] - base;
    const T current = results[i] - base;
    least = evaluate(Op::MinU, least, current);
    greatest = evaluate(Op::MaxU, greatest, current);
    const T higher = evaluate(Op::MaxU, previous, current);
    const T distance = higher - evaluate(Op::MinU, previous, current);
    // This quotient by q falls short by at most 1.
    const T rest = distance - evaluate(Op::Mul, evaluate(Op::MulHighU, distance, reciprocal), q);
    mismatch |= evaluate<T>(Op::MinU, rest, rest - q) ^ (higher == current ? rise : fall);
  }
  reading.least = least;
  reading.greatest = greatest;
  reading.affine = mismatch == 0;
}

BFLY_VECTORISED void scan(Reading<uint16_t> &reading, const uint16_t *results, int count, Word q) {
  scanEach<uint16_t>(reading, results, count, q);
}

BFLY_VECTORISED void scan(Reading<uint32_t> &reading, const uint32_t *results, int count, Word q) {
  scanEach<uint32_t>(reading, results, count, q);
}

template <typename T> class Evaluator {
public:
  explicit Evaluator(const Cone &cone)
      : cone(cone), rows(std::make_unique_for_overwrite<T[]>(cone.gates.size() * rowStride)) {}

  /// The results for `count` leaves from `start` up.
  const T *run(T start, int count) {
    T *leaves = row(0);
    for (int i = 0; i < count; ++i)
      leaves[i] = start++;
    for (size_t i = 1; i < cone.gates.size(); ++i) {
      const Gate &gate = cone.gates[i];
      if (gate.kind == Gate::Operation)
        evaluateRow(gate.op, row(i), row(gate.x), row(gate.y), count);
      else if (count > filled)
        std::fill_n(row(i), count, T(gate.range.lo));
    }
    filled = std::max(filled, count);
    return row(cone.gates.size() - 1);
  }

private:
  T *row(size_t gate) { return &rows[gate * rowStride]; }

  const Cone &cone;
  std::unique_ptr<T[]> rows;
  int filled = 0;
};

template <typename T> std::optional<Summary> enumerate(const Cone &cone, Field field) {
  const Width width = cone.width;
  const Range leaf = cone.gates[0].range;
  Evaluator<T> evaluator(cone);

  std::array<T, 3> opening;
  std::copy_n(evaluator.run(leaf.lo, opening.size()), opening.size(), opening.begin());
  std::array<Reading<T>, 2> readings{{{width.leastSigned()}, {0}}};
  for (Reading<T> &reading : readings)
    reading.slope = field.reduce(reading.read(opening[1]) - reading.read(opening[0]));

  // Each block starts on the last value of the one before, so no pair of neighbours is missed.
  int64_t start = leaf.lo;
  do {
    const int count = std::min(start == leaf.lo ? firstBlock : fullBlock, leaf.hi - start + 1);
    const T *results = evaluator.run(start, count);
    for (Reading<T> &reading : readings) {
      // While all results have one sign, the second reading is the first one moved.
      const Reading<T> &first = readings[0];
      const bool oneSign = first.affine && (first.least ^ first.greatest) < width.count() / 2;
      if (&reading != &first && oneSign) {
        reading.least = first.least + width.leastSigned();
        reading.greatest = first.greatest + width.leastSigned();
      } else if (reading.affine) {
        scan(reading, results, count, field.q);
      }
    }
    if (!readings[0].affine && !readings[1].affine)
      return std::nullopt;
    start += count - 1;
  } while (start < leaf.hi);

  // Either affine reading gives a true summary, and the narrower is the more useful. But two
  // values are always affine, so there the next value shows which reading the code means.
  auto merit = [&](const Reading<T> &reading) {
    const bool continues =
        field.reduce(reading.read(opening[2]) - reading.read(opening[1])) == reading.slope;
    return std::tuple(reading.affine, continues, int64_t{reading.least} - reading.greatest);
  };
  const Reading<T> &best = readings[merit(readings[1]) > merit(readings[0]) ? 1 : 0];

  Summary summary;
  summary.range = {best.base + best.least, best.base + best.greatest};
  summary.constant = field.reduce(best.read(opening[0]) - int64_t{best.slope} * leaf.lo);
  if (best.slope != 0)
    summary.terms.push_back({best.slope, 0});
  summary.isExact = true;
  return summary;
}

} // namespace

std::optional<Summary> summariseByEnumeration(const Cone &cone, Field field) {
  return cone.width.bits == 16 ? enumerate<uint16_t>(cone, field)
                               : enumerate<uint32_t>(cone, field);
}

} // namespace bfly::verify

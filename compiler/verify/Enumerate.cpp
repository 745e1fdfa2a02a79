// Summarises a function of one word by running it on every value in range. The result is affine
// mod q exactly if all differences between neighbours are congruent.

#include "verify/Cone.h"

#include <array>
#include <memory>

namespace bfly::verify {
namespace {

/// Most cones are the middle of some routine, and fail within the short first block.
constexpr int32_t firstBlock = 17;
constexpr int32_t fullBlock = 1025;

/// Rows get one more word than the differences they give, rounded up to whole vectors.
constexpr int32_t rowStride = 1088;

/// One way to read the results as integers: from `base` to base + 2^16 - 1.
struct Reading {
  int32_t base = 0;
  bool affine = true;
  Residue slope = 0;
  /// The extremes so far, less the base.
  Word least = 0xffff;
  Word greatest = 0;

  int32_t read(Word word) const { return static_cast<Word>(word - base) + base; }
  int32_t width() const { return greatest - least; }
};

/// Extends a reading over more results.
BFLY_VECTORISED void scan(Reading &reading, const Word *results, int32_t count, Word q) {
  const Word base = reading.base;
  const Word reciprocal = wordCount / q;
  const Word rise = reading.slope;
  const Word fall = rise == 0 ? 0 : q - rise;
  Word least = std::min<Word>(reading.least, results[0] - base);
  Word greatest = std::max<Word>(reading.greatest, results[0] - base);
  Word mismatch = 0;
  for (int32_t i = 1; i < count; ++i) {
    const Word previous = results[i - 1] - base;
    const Word current = results[i] - base;
    least = evaluate(Op::MinU, least, current);
    greatest = evaluate(Op::MaxU, greatest, current);
    const Word higher = evaluate(Op::MaxU, previous, current);
    const Word distance = higher - evaluate(Op::MinU, previous, current);
    mismatch |= reduceWord(distance, q, reciprocal) ^ (higher == current ? rise : fall);
  }
  reading.least = least;
  reading.greatest = greatest;
  reading.affine = mismatch == 0;
}

BFLY_VECTORISED void countFrom(Word *row, Word start, int32_t count) {
  for (int32_t i = 0; i < count; ++i)
    row[i] = start++;
}

class Evaluator {
public:
  explicit Evaluator(const Cone &cone)
      : cone(cone), rows(std::make_unique_for_overwrite<Word[]>(cone.gates.size() * rowStride)) {}

  /// The results for `count` leaves from `start` up.
  const Word *run(int32_t start, int32_t count) {
    for (size_t i = 0; i < cone.gates.size(); ++i) {
      const Gate &gate = cone.gates[i];
      if (gate.kind == Gate::Leaf)
        countFrom(row(i), start, count);
      else if (gate.kind == Gate::Operation)
        evaluateRow(gate.op, row(i), row(gate.x), row(gate.y), count);
      else if (count > filled)
        std::fill_n(row(i), count, gate.range.lo);
    }
    filled = std::max(filled, count);
    return row(cone.gates.size() - 1);
  }

private:
  Word *row(size_t gate) { return &rows[gate * rowStride]; }

  const Cone &cone;
  std::unique_ptr<Word[]> rows;
  int32_t filled = 0;
};

} // namespace

std::optional<Summary> summariseByEnumeration(const Cone &cone, Field field) {
  const Range leaf = cone.gates[0].range;

  Evaluator evaluator(cone);

  std::array<Word, 3> opening;
  std::copy_n(evaluator.run(leaf.lo, opening.size()), opening.size(), opening.begin());
  std::array<Reading, 2> readings{{{leastSigned}, {0}}};
  for (Reading &reading : readings)
    reading.slope = field.reduce(reading.read(opening[1]) - reading.read(opening[0]));

  // Each block starts on the last value of the one before, so no pair of neighbours is missed.
  int32_t start = leaf.lo;
  do {
    const int32_t count = std::min(start == leaf.lo ? firstBlock : fullBlock, leaf.hi - start + 1);
    const Word *results = evaluator.run(start, count);
    for (Reading &reading : readings) {
      // While all results have one sign, the second reading is the first one moved.
      const Reading &first = readings[0];
      const bool oneSign = first.affine && (first.least ^ first.greatest) < wordCount / 2;
      if (&reading != &first && oneSign) {
        reading.least = first.least + leastSigned;
        reading.greatest = first.greatest + leastSigned;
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
  auto merit = [&](const Reading &reading) {
    const bool continues =
        field.reduce(reading.read(opening[2]) - reading.read(opening[1])) == reading.slope;
    return std::tuple(reading.affine, continues, -reading.width());
  };
  const Reading &best = readings[merit(readings[1]) > merit(readings[0]) ? 1 : 0];

  Summary summary;
  summary.range = {best.base + best.least, best.base + best.greatest};
  summary.constant = field.reduce(best.read(opening[0]) - int64_t{best.slope} * leaf.lo);
  if (best.slope != 0)
    summary.terms.push_back({best.slope, 0});
  return summary;
}

} // namespace bfly::verify

// Runs outwards from 0 and records each new extreme, so that the image of a range is a lookup.

#include "arith/Enumeration.h"

#include "ir/Modular.h"

#include <cstring>

namespace bfly {
namespace {

constexpr size_t width = RowEvaluator::width;
/// Most stretches of this many results hold no record, and are passed over whole.
constexpr size_t stretch = 16;

/// Checks rows of results against a row of the residues that they must have.
class ResidueCheck {
public:
  ResidueCheck(int64_t first, int64_t step, int64_t modulus)
      : q(modulus), advance(mulMod(step, width, modulus)) {
    // Multiplying by 1/q sends just the multiples of an odd q to small numbers.
    multiplier = q % 2 ? invMod(q, 1 << 16) : (1 << 16) / q;
    greatest = q % 2 ? UINT16_MAX / q : 0;
    for (Lane &residue : wanted) {
      residue = first;
      first += step - (first + step >= q ? q : 0);
    }
  }

  bool passes(const Lane *results, size_t count) {
    return checkAndAdvance(results, wanted.data(), count, q, advance, multiplier, greatest);
  }

private:
  BFLY_VECTORISED static bool checkAndAdvance(const Lane *results, Lane *__restrict wanted,
                                              size_t count, Lane q, Lane advance, Lane multiplier,
                                              Lane greatest) {
    const Lane retreat = q - advance;
    Lane shortfall = 0, quotient = 0;
    for (size_t i = 0; i < count; ++i) {
      const Lane residue = wanted[i];
      shortfall |= static_cast<Lane>(std::max(residue, results[i]) - results[i]);
      quotient =
          std::max(quotient, static_cast<Lane>((results[i] - residue) * unsigned{multiplier}));
      wanted[i] = residue + (residue >= retreat ? static_cast<Lane>(-retreat) : advance);
    }
    return shortfall == 0 && quotient <= greatest;
  }

  Lane q;
  Lane advance;
  Lane multiplier;
  Lane greatest;
  std::array<Lane, width> wanted{};
};

/// The start of the first stretch from `start` on with a result outside lo..hi, or `count`.
BFLY_VECTORISED size_t findExcursion(const Lane *results, size_t start, size_t count, Lane lo,
                                     Lane hi) {
  using Stretch = Lane __attribute__((vector_size(stretch * sizeof(Lane))));
  for (; start < count; start += stretch) {
    Stretch values;
    std::memcpy(&values, results + start, sizeof values);
    const auto outside = values - lo > static_cast<Lane>(hi - lo);
    std::array<uint64_t, 4> parts{};
    std::memcpy(parts.data(), &outside, sizeof parts);
    if (parts[0] | parts[1] | parts[2] | parts[3])
      return start;
  }
  return count;
}

/// The least and greatest result, less `least`.
Interval scan(const Instance &instance, Interval inputs, int64_t least) {
  RowEvaluator evaluator(instance);
  Interval found = Interval::none();
  for (int64_t x = inputs.lo; x <= inputs.hi; x += width)
    found = hull(
        found, extremesOf(evaluator.run(x, 1, least), std::min<size_t>(width, inputs.hi - x + 1)));
  return found;
}

} // namespace

void Enumeration::Records::extend(const Lane *results, size_t count, size_t distance) {
  if (distance == 0)
    list = {{0, results[0], results[0]}};
  starts.push_back(list.size() - 1);
  Lane lo = list.back().lo, hi = list.back().hi;
  for (size_t i = 0; (i = findExcursion(results, i, count, lo, hi)) < count;)
    for (const size_t end = std::min(i + stretch, count); i < end; ++i)
      if (results[i] < lo || results[i] > hi) {
        lo = std::min(lo, results[i]);
        hi = std::max(hi, results[i]);
        list.push_back({static_cast<Lane>(distance + i), lo, hi});
      }
}

const Enumeration::Record *Enumeration::Records::lastWithin(int64_t distance) const {
  const size_t row = distance / width;
  const Record *record = &list[starts[row]];
  const size_t end = row + 1 < starts.size() ? starts[row + 1] + 1 : list.size();
  // Bisects without a branch to mispredict.
  for (size_t size = end - starts[row]; size > 1; size -= size / 2)
    record += record[size / 2].distance <= distance ? size / 2 : 0;
  return record;
}

std::optional<Enumeration> Enumeration::run(const Instance &instance, int64_t least, int64_t factor,
                                            int64_t q) {
  const Interval domain = instance.domains[0];
  Enumeration found;
  found.base = least;
  found.origin = std::clamp<int64_t>(0, domain.lo, domain.hi);
  RowEvaluator evaluator(instance);
  for (int step : {1, -1}) {
    const size_t total = std::abs((step > 0 ? domain.hi : domain.lo) - found.origin) + 1;
    ResidueCheck check(modulo(factor * found.origin - least, q), modulo(factor * step, q), q);
    for (size_t done = 0; done < total; done += width) {
      const size_t count = std::min(width, total - done);
      const Lane *results =
          evaluator.run(found.origin + step * static_cast<int64_t>(done), step, least);
      if (!check.passes(results, count))
        return std::nullopt;
      (step > 0 ? found.upward : found.downward).extend(results, count, done);
    }
  }
  return found;
}

Interval Enumeration::image(const Instance &instance, Interval inputs) const {
  Interval result = Interval::none();
  bool exact = true;
  auto look = [&](const Records &records, int64_t nearest, int64_t farthest) {
    if (farthest < 0)
      return;
    const Record &last = *records.lastWithin(farthest);
    result = hull(result, {base + last.lo, base + last.hi});
    // Inputs nearer the origin do no harm, as long as both extremes moved after them.
    if (nearest > 0) {
      const Record &before = *records.lastWithin(nearest - 1);
      exact &= last.lo < before.lo && last.hi > before.hi;
    }
  };
  look(upward, inputs.lo - origin, inputs.hi - origin);
  look(downward, origin - inputs.hi, origin - inputs.lo);
  if (exact)
    return result;
  auto [entry, isNew] = otherImages.try_emplace(inputs);
  if (isNew)
    entry->second = scan(instance, inputs, base) + Interval{base, base};
  return entry->second;
}

std::vector<Lane> tabulate(const Instance &instance, Interval inputs, int64_t least) {
  std::vector<Lane> results(inputs.size());
  RowEvaluator evaluator(instance);
  for (size_t done = 0; done < results.size(); done += width)
    std::copy_n(evaluator.run(inputs.lo + static_cast<int64_t>(done), 1, least),
                std::min(width, results.size() - done), &results[done]);
  return results;
}

} // namespace bfly

// What a routine of one 16-bit word computes, found by running it on every input.
//
// Intervals taken an operation at a time say nothing about a reducer, whose two terms nearly
// cancel. There are only 65,536 words, so trying them all is both exact and quick.

#pragma once

#include "arith/RowEvaluator.h"

#include <map>

namespace bfly {

class Enumeration {
public:
  /// Reads results as words from `least` up. Gives nothing unless each is congruent to `factor`
  /// times its input.
  static std::optional<Enumeration> run(const Instance &instance, int64_t least, int64_t factor,
                                        int64_t q);

  /// The least and greatest result, exactly, for inputs within the domain of the same instance.
  Interval image(const Instance &instance, Interval inputs) const;

private:
  /// The extremes of the results from the origin out to a distance, where either one has just
  /// moved.
  struct Record {
    Lane distance;
    Lane lo;
    Lane hi;
  };
  struct Records {
    std::vector<Record> list;
    /// For each row of inputs, the last record before it.
    std::vector<Lane> starts;

    void extend(const Lane *results, size_t count, size_t distance);
    /// Requires a distance within the domain.
    const Record *lastWithin(int64_t distance) const;
  };

  int64_t base = 0;
  /// The input nearest to 0. Nearly every range holds it, and then its image is found among a few
  /// hundred records.
  int64_t origin = 0;
  Records upward;
  Records downward;
  mutable std::map<Interval, Interval> otherImages;
};

/// The result for each input, less `least`.
std::vector<Lane> tabulate(const Instance &instance, Interval inputs, int64_t least);

} // namespace bfly

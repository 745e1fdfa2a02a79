// What a kernel must do, in the tests' own words, and the judge of whether it did.

#ifndef BFLY_TEST_HARNESS_CONTRACT_H
#define BFLY_TEST_HARNESS_CONTRACT_H

#include "oracle/Oracle.h"

#include <string>
#include <vector>

namespace harness {

using oracle::Ring;
using oracle::Values;

/// One array for each input of a kernel. Each word is held as the integer that it stands for.
using Arguments = std::vector<Values>;

struct Range {
  int lo = 0;
  int hi = 0;

  bool isUnsigned() const { return hi > INT16_MAX; }
  bool contains(int value) const { return lo <= value && value <= hi; }
  /// The least word from `lo` on that is congruent to `value`.
  int lift(int64_t value, int q) const { return lo + oracle::residue(value - lo, q); }
  bool operator==(const Range &) const = default;
};

inline constexpr Range AnyWord{INT16_MIN, INT16_MAX};
inline constexpr Range AnyUnsignedWord{0, UINT16_MAX};

/// How an array of words stands for an element of the ring.
struct Layout {
  Range range;
  oracle::Basis basis;
  /// Word p is congruent to `scale` times value `order[p]` of the standard order.
  Values order;
  int scale = 1;
};

struct Contract {
  std::string kernel;
  std::string symbol;
  Ring ring;
  std::vector<Layout> inputs;
  Layout output;
  /// The function, as a sum of products. Each term lists its factors by their place in `inputs`.
  std::vector<std::vector<int>> terms;

  /// The residue of each output word.
  Values expected(const Arguments &arguments) const;

  /// The first word that is out of range or not congruent, in words; empty if there is none.
  std::string findFault(const Values &words, const Values &residues) const;
};

Values standardOrder(int n);

} // namespace harness

#endif

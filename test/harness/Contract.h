// What a kernel must do, in the tests' own words, and the judge of whether it did.

#ifndef BFLY_TEST_HARNESS_CONTRACT_H
#define BFLY_TEST_HARNESS_CONTRACT_H

#include "oracle/Oracle.h"

#include <optional>
#include <string>
#include <vector>

namespace harness {

using oracle::Basis;
using oracle::Ring;
using oracle::Values;
using enum oracle::Kind;

/// One array for each input of a kernel. Each word is held as the integer that it stands for.
/// Companions and caches follow from the other words, and are left out.
using Arguments = std::vector<Values>;

struct Range {
  int64_t lo = 0;
  int64_t hi = 0;

  bool isUnsigned(int bits) const { return hi >= int64_t(1) << (bits - 1); }
  bool contains(int64_t value) const { return lo <= value && value <= hi; }
  /// The least word from `lo` on that is congruent to `value`.
  int64_t lift(int64_t value, int q) const { return lo + oracle::residue(value - lo, q); }
  bool operator==(const Range &) const = default;
};

constexpr Range signedWord(int bits) {
  return {-(int64_t(1) << (bits - 1)), (int64_t(1) << (bits - 1)) - 1};
}
constexpr Range unsignedWord(int bits) { return {0, (int64_t(1) << bits) - 1}; }
inline constexpr Range AnyWord = signedWord(16);

/// How an array of words stands for `count` elements of the ring.
struct Layout {
  enum Form { Plain, WithCompanions, Cache };

  Range range;
  Basis basis;
  /// Word p is congruent to `scale` times value `order[p]` of the standard order. It is empty
  /// until the compiler has said which private order it chose.
  Values order;
  int64_t scale = 1;
  int count = 1;
  Form form = Plain;
  /// For an input that is a cache, the input whose cache it is.
  int cacheOf = 0;
  /// The bits of a word, where it is rounded, and where it is packed. Otherwise 0.
  int compressed = 0;
  int packed = 0;

  /// The size of the array in memory.
  int words(const Ring &ring) const;
  size_t bytes(const Ring &ring, int bits) const {
    return packed ? count * ((ring.n * packed + 7) / 8) : words(ring) * bits / 8;
  }
  /// Its share of `Arguments`.
  int freeWords(const Ring &ring) const { return form == Cache ? 0 : count * ring.n; }
  /// The residues of the words that stand for one element, without companions. Compressed words are
  /// given as they must be.
  Values encode(const Ring &ring, const Values &element) const;
};

/// An element of the ring, in terms of a kernel's inputs.
struct Expression {
  enum Kind { Input, Add, Multiply, Times, Inverse, Power };

  Kind kind = Input;
  std::vector<Expression> operands{};
  int input = 0;
  int element = 0;
  int64_t factor = 1;
  /// For `Power`, which is a power of x.
  int64_t exponent = 0;
  /// The leaves that `Inverse` inverts.
  std::optional<Basis> basis{};

  bool contains(Kind wanted) const;
};

/// What a call leaves behind.
struct Result {
  /// Those of each output in turn, unpacked.
  Values words;
  int flag = 0;

  bool operator==(const Result &) const = default;
};

struct Contract {
  std::string kernel;
  std::string symbol;
  Ring ring;
  int bits = 16;
  std::vector<Layout> inputs;
  Layout output;
  /// One for each element of each output.
  std::vector<Expression> function;
  /// Of a kernel with several results.
  std::vector<Layout> laterOutputs{};

  std::vector<Layout> outputs() const;
  bool contains(Expression::Kind kind) const;
  bool returnsFlag() const { return contains(Expression::Inverse); }

  /// The inputs as they lie in memory, with their companions and caches.
  Arguments complete(const Arguments &arguments) const;

  /// The flag, and the residue of each output word that is not a companion.
  Result expected(const Arguments &arguments) const;

  /// The first thing that is wrong with a result, in words; empty if there is none.
  std::string findFault(const Result &result, const Result &expected) const;
};

Values standardOrder(int n);

} // namespace harness

#endif

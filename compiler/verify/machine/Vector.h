// A symbolic vector: what is known about each lane, and how the vector was made.

#pragma once

#include "verify/spec/Field.h"
#include "verify/spec/Word.h"

#include "llvm/ADT/IntrusiveRefCntPtr.h"
#include "llvm/ADT/SmallVector.h"

#include <memory>
#include <optional>

namespace bfly::verify {

/// The most words in any register: 512 bits of 16-bit words.
constexpr unsigned maxLanes = 32;

/// One bit for each lane.
using LaneSet = uint32_t;
constexpr LaneSet firstLanes(unsigned count) { return (uint64_t{1} << count) - 1; }

/// What holds for one lane, on all inputs in range.
struct Fact {
  enum Kind : uint8_t {
    /// It may be poison or undef.
    Poison,
    /// Nothing is known, and no result that uses it can be proved.
    Lost,
    /// It is 0 exactly if one of some polynomials is 0 mod q.
    ZeroTest,
    /// Nothing is known yet. It may be the middle of a routine whose end can be proved.
    Open,
    /// It is `lo`, mod R, and is computed from no input that can vary.
    Constant,
    /// Mod R, it is an integer in `range()` that is congruent mod q to a polynomial in the
    /// input words, of at most `degree`. The vector holds that polynomial's value at each point.
    Congruent,
  };

  Kind kind = Poison;
  /// How many bits the word has.
  uint8_t bits = 0;
  /// For a congruent word.
  uint8_t degree = 0;
  /// For an open word: whether the step to blame is a sum that may wrap.
  bool mayWrap = false;
  /// A constant or congruent word is from `lo` to lo + span.
  uint32_t span = 0;
  int64_t lo = 0;
  /// For a lost or open word, the step that a message should name.
  uint32_t blame = 0;
  /// For a word that tests for 0, the number of its set of polynomials.
  uint32_t tested = 0;

  static Fact constant(Word word, Width width) {
    return {.kind = Constant, .bits = uint8_t(width.bits), .lo = word};
  }
  static Fact congruent(Range range, unsigned degree, Width width) {
    return {.kind = Congruent,
            .bits = uint8_t(width.bits),
            .degree = uint8_t(degree),
            .span = uint32_t(range.span()),
            .lo = range.lo};
  }

  Width width() const { return {bits}; }
  Range range() const { return {lo, lo + span}; }
  /// The word, if it is the same on all inputs.
  std::optional<Word> value() const {
    return kind >= Constant && span == 0 ? std::optional(width().wrap(lo)) : std::nullopt;
  }
  bool operator==(const Fact &) const = default;
};

/// A polynomial, by its values at the points.
struct Base {
  Samples values;
  unsigned degree = 0;
  /// If so, the base is that polynomial where it is not 0 mod q, and otherwise 1.
  bool isGuarded = false;
};

/// Says that a word is congruent to a product of powers, on all inputs. There is one factor, or
/// else all the bases are guarded.
struct Power {
  struct Factor {
    std::shared_ptr<const Base> base;
    uint64_t exponent = 1;
  };
  llvm::SmallVector<Factor, 1> factors;
  Residue coefficient = 1;

  bool isGuarded() const { return factors.empty() || factors[0].base->isGuarded; }
};

struct Vector;
using VectorRef = llvm::IntrusiveRefCntPtr<Vector>;

/// One lane of a vector. With no vector it stands for poison.
struct Lane {
  Vector *vector;
  unsigned lane;

  bool operator==(const Lane &) const = default;
};

/// A word of memory, which holds its vector alive. With no vector it is unwritten.
struct Cell {
  VectorRef vector;
  unsigned lane = 0;
};

struct Vector : llvm::RefCountedBase<Vector> {
  llvm::SmallVector<Fact, 16> facts;
  /// Whether all the facts are equal.
  bool uniform = false;
  /// One bit for each kind of fact among them.
  uint8_t kinds = 0;
  /// Lane by lane, the value at each point. Only congruent lanes are filled in.
  std::unique_ptr<Residue[]> points;
  /// For each congruent lane, in a kernel that inverts.
  std::vector<Power> powers;

  /// Where a run is recorded, the node of each lane that is not poison.
  std::vector<uint32_t> nodes;

  /// An operation and its operands. These are null for other vectors, and once forgotten.
  Op op = Op::Add;
  VectorRef x;
  VectorRef y;
  /// For a vector gathered from others, where each lane was first made.
  std::vector<Lane> sources;
  llvm::SmallVector<VectorRef, 2> keptAlive;

  /// The step that computed it, for messages.
  std::optional<uint32_t> step;
  /// Rises with the time of making.
  uint64_t serial = 0;
  /// For each lane, a number for the earliest word from which it follows, given only constants.
  /// It guides the search for a proof, and is no part of one.
  llvm::SmallVector<uint32_t, 16> families;
  /// For a vector that is open in every lane, a hash of its cone and the facts at its leaves.
  uint64_t signature = 0;
  /// The length of the longest chain of operands that will never be forgotten.
  unsigned keptDepth = 0;

  unsigned size() const { return facts.size(); }
  bool has(Fact::Kind kind) const { return (kinds >> kind & 1) != 0; }
  bool isGathered() const { return !sources.empty(); }
  Lane originOf(unsigned lane) { return isGathered() ? sources[lane] : Lane{this, lane}; }

  /// The lanes whose fact equals that of the given lane.
  LaneSet lanesLike(unsigned lane) const {
    if (uniform)
      return firstLanes(size());
    LaneSet like = 0;
    for (unsigned other = 0; other < size(); ++other)
      like |= LaneSet{facts[other] == facts[lane]} << other;
    return like;
  }
};

} // namespace bfly::verify

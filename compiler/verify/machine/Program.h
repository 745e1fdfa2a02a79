// A kernel as the verifier runs it: numbered steps on two kinds of register. Scalars hold counters
// and addresses, and are always known. Vectors hold words, and are symbolic.

#pragma once

#include "verify/spec/Word.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace bfly::verify {

/// An integer, zero-extended, or an offset in bytes into a region.
struct Scalar {
  static constexpr int32_t noRegion = -1;
  uint64_t value = 0;
  int32_t region = noRegion;
};

/// Words, with none where the IR has poison or undef.
using Words = std::vector<std::optional<Word>>;

/// The most words that a kernel's arguments, tables and stack may hold together.
constexpr uint64_t maxWords = 1 << 22;

struct Region {
  enum Kind { Output, Input, Table, Stack };
  Kind kind = Stack;
  std::string name;
  /// It is read and written only as whole words of this width. A packed array has words of 8 bits.
  Width width;
  uint64_t words = 0;
  uint64_t alignment = 1;
  /// What the argument's attributes, or the kind, allow.
  bool readable = true;
  bool writable = true;
  Words contents{};

  uint64_t bytes() const { return words * width.bytes(); }
};

// clang-format off
enum class ScalarOp : uint8_t {
  Add, Sub, Mul, And, Or, Xor, Shl, ShrU, ShrS, Resize, SignExtend,
  Equal, Unequal, LessS, LessU, AtMostS, AtMostU,
};
// clang-format on

/// Promises that make a scalar poison if they are broken.
enum Promise : uint8_t {
  NoSignedWrap = 1,
  NoUnsignedWrap = 2,
  /// A shift drops no set bit, or the operands of `or` share none.
  Exact = 4,
  /// The operand of an extension is not negative.
  NonNegative = 8,
  InBounds = 16,
};

struct Step {
  /// s[i] is a scalar register and v[i] a vector register.
  enum Kind : uint8_t {
    /// s[result] = s[x] scalarOp s[y], from `operandBits` to `resultBits`.
    Count,
    /// s[result] = s[x] + stride * s[y], where s[y] is signed and has `operandBits`.
    Offset,
    /// s[result] = s[condition] ? s[x] : s[y].
    Choose,
    /// s[result] = the first `lanes` of v[x], which must be constants.
    Reveal,
    /// v[result] = v[x] op v[y].
    Compute,
    /// v[result] = the sum of sums[sum], mod R.
    Sum,
    /// v[result] = v[x] op v[y], which is Add or Sub, on double words. Each is a low word and then
    /// a high one.
    AddDoubles,
    /// Each double word of v[result] is the sum of the signed products of its two lanes of v[x]
    /// and v[y].
    MultiplyPairs,
    /// The first `lanes` of v[x] must be 0, or poison already.
    RequireZero,
    /// v[result] = the lanes masks[mask] of v[x], or from `maxLanes` on of v[y], or poison if
    /// negative.
    Shuffle,
    /// v[result] = `lanes` words of any vectors, listed from origins[mask] on.
    Gather,
    /// v[result] = v[x], with each run of `lanes` poison if any of them is.
    SpreadPoison,
    /// v[result] = `lanes` words of the given width at s[x], which claims an `alignment`.
    Load,
    /// The same, to store v[y].
    Store,
    /// Follows edges[taken] if s[condition] is true, and otherwise edges[notTaken].
    Branch,
    Return,
    /// Returns whether the first lane of v[x] is 0.
    ReturnIsZero,
  };

  Kind kind = Return;
  /// Registers.
  uint32_t result = 0;
  uint32_t x = 0;
  uint32_t y = 0;
  uint32_t condition = 0;

  Op op = Op::Add;
  ScalarOp scalarOp = ScalarOp::Add;
  uint8_t operandBits = 0;
  uint8_t resultBits = 0;
  uint8_t promises = 0;
  uint32_t lanes = 0;
  Width width{};
  /// How many of its words' bytes a load or a store moves. A load has zeros for the rest.
  uint32_t bytes = 0;
  /// In bytes.
  uint64_t stride = 0;
  uint64_t alignment = 1;

  /// Positions in the program's lists.
  uint32_t mask = 0;
  uint32_t sum = 0;
  uint32_t taken = 0;
  uint32_t notTaken = 0;

  /// What `Program::quote` knows its instruction by.
  uint32_t source = 0;

  uint32_t edgeFor(const Scalar &test) const { return test.value != 0 ? taken : notTaken; }
};

/// A lane of a vector register.
struct Origin {
  uint32_t vector = 0;
  uint32_t lane = 0;

  bool operator==(const Origin &) const = default;
};

struct Addend {
  uint32_t vector;
  bool negated;
};

struct Move {
  uint32_t to;
  uint32_t from;
};

template <typename Value> void moveAll(llvm::ArrayRef<Move> moves, std::vector<Value> &registers) {
  llvm::SmallVector<Value, 16> values;
  for (const Move &move : moves)
    values.push_back(registers[move.from]);
  for (auto [move, value] : llvm::zip_equal(moves, values))
    registers[move.to] = std::move(value);
}

/// A jump, and the phis that it sets all at once.
struct Edge {
  uint32_t target = 0;
  std::vector<Move> scalars;
  std::vector<Move> vectors;
};

/// What a vector register holds at the start. It is empty unless it is a constant.
struct InitialVector {
  Width width;
  Words words;
};

struct Program {
  std::vector<Step> steps;
  std::vector<Edge> edges;
  std::vector<std::vector<int>> masks;
  std::vector<Origin> origins;
  std::vector<std::vector<Addend>> sums;
  /// The outputs, then the inputs in order, then the rest.
  std::vector<Region> regions;
  /// The registers at the start.
  std::vector<Scalar> scalars;
  std::vector<InitialVector> vectors;
  /// The instruction that a step came from, for a message.
  std::function<std::string(uint32_t source)> quote;

  /// The most words in any load. Memory that starts out in such vectors is quickest to read.
  unsigned lanes() const;
  /// Whether it has no branch, so that each step runs once.
  bool isStraight() const { return edges.empty(); }
  /// The vector registers that a step reads, as often as it does.
  llvm::SmallVector<uint32_t, 4> operandsOf(const Step &step) const;
  /// For each vector register, how many steps and phis read it.
  std::vector<unsigned> countUses() const;
  /// The most vectors that a run must hold at once.
  size_t mostAlive() const;
  /// Drops the steps that do nothing but set a vector that is never read.
  void prune();
};

} // namespace bfly::verify

// A kernel as the verifier runs it: numbered steps on two kinds of register. Scalars hold counters
// and addresses, and are always known. Vectors hold words, and are symbolic.

#pragma once

#include "verify/Word.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"

#include <optional>
#include <string>
#include <vector>

namespace llvm {
class Instruction;
} // namespace llvm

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
  uint64_t words = 0;
  uint64_t alignment = 1;
  /// What the argument's attributes, or the kind, allow.
  bool readable = true;
  bool writable = true;
  Words contents{};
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
    /// s[result] = s[x] scalarOp s[y], from `bits` bits to `count` bits.
    Count,
    /// s[result] = s[x] + count * s[y], where s[y] is signed and has `bits` bits.
    Offset,
    /// s[result] = s[z] ? s[x] : s[y].
    Choose,
    /// s[result] = the first `count` lanes of v[x], which must be constants.
    Reveal,
    /// v[result] = v[x] op v[y].
    Compute,
    /// v[result] = the sum of sums[z], mod R.
    Sum,
    /// The first `count` lanes of v[x] must be 0, or poison already.
    RequireZero,
    /// v[result] = the lanes masks[z] of v[x], or from `maxLanes` on of v[y], or poison if
    /// negative.
    Shuffle,
    /// v[result] = v[x], with each group of `count` lanes poison if any of them is.
    Group,
    /// v[result] = `count` words at s[x], which claims an alignment of 2^bits.
    Load,
    /// The same, to store v[y].
    Store,
    /// Follows edges[x] if s[z] is true, and otherwise edges[y].
    Branch,
    Return,
    /// Returns whether the first lane of v[x] is 0.
    ReturnIsZero,
  };
  Kind kind = Return;
  uint32_t result = 0;
  uint32_t x = 0;
  uint32_t y = 0;
  uint32_t z = 0;
  uint64_t count = 0;
  uint8_t bits = 0;
  uint8_t promises = 0;
  Op op = Op::Add;
  ScalarOp scalarOp = ScalarOp::Add;
  /// For messages only.
  const llvm::Instruction *source = nullptr;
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

struct Program {
  Width width;
  std::vector<Step> steps;
  std::vector<Edge> edges;
  std::vector<std::vector<int>> masks;
  std::vector<std::vector<Addend>> sums;
  /// The output, then the inputs in order, then the rest.
  std::vector<Region> regions;
  /// The registers at the start. A vector that is not a constant is empty.
  std::vector<Scalar> scalars;
  std::vector<Words> vectors;

  uint64_t bytesIn(int32_t region) const { return regions[region].words * width.bytes(); }
  /// The most words in any load. Memory that starts out in such vectors is quickest to read.
  unsigned lanes() const;
  /// For each vector register, how many steps and phis read it.
  std::vector<unsigned> countUses() const;
  /// Drops the steps that do nothing but set a vector that is never read.
  void prune();
};

} // namespace bfly::verify

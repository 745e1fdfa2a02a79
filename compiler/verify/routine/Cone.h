// A cone is a short computation on a few words of known range. Its summary says what it
// computes mod q, and within what range. This is where every arithmetic claim is proved.

#pragma once

#include "verify/spec/Field.h"
#include "verify/spec/Word.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringMap.h"

#include <map>
#include <optional>

namespace bfly::verify {

/// One word of a cone: an input, which is called a leaf, a constant, or the result of an operation.
struct Gate {
  enum Kind : uint16_t { Leaf, Constant, Operation };
  Kind kind = Leaf;
  Op op = Op::Add;
  /// The positions of an operation's operands, which come before it.
  uint16_t x = 0;
  uint16_t y = 0;
  /// A leaf is any integer in this range, taken mod R. A constant is range.lo.
  Range range{};
};

struct Cone {
  /// The leaves come first, and the result last. Shift counts are constants below the width.
  llvm::SmallVector<Gate, 24> gates;
  unsigned leaves = 0;
  /// Of all its words.
  Width width{};
};

/// coefficient * leaf[x] * leaf[y], where `absent` stands for a factor of 1 and x >= y.
struct LeafProduct {
  static constexpr int8_t absent = -1;
  Residue coefficient = 0;
  int8_t x = absent;
  int8_t y = absent;

  bool operator==(const LeafProduct &) const = default;
};

/// For all leaves in range, there is an integer in `range` that equals the result mod R and
/// the constant plus the terms mod q. The range holds at most R integers.
struct Summary {
  Range range;
  Residue constant = 0;
  llvm::SmallVector<LeafProduct, 3> terms;
  /// Whether the cone attains both ends of the range.
  bool isExact = false;
};

/// The most values that are tried one by one: all those of a 16-bit word.
constexpr int64_t maxEnumerated = 1 << 16;

/// Tries every value of the only leaf. Gives the exact range if the result is affine mod q.
std::optional<Summary> summariseByEnumeration(const Cone &cone, Field field);

/// Follows the cone with polynomials over the integers, splitting into cases where it compares.
std::optional<Summary> summariseByAlgebra(const Cone &cone, Field field);

/// Picks the method for each cone, and remembers the answers.
class Summariser {
public:
  explicit Summariser(Field field) : field(field) {}

  /// The result is valid until the next call.
  const std::optional<Summary> &summarise(const Cone &cone);

  const Field field;

private:
  /// By the bits of a word, and then by the bytes of the gates.
  std::map<unsigned, llvm::StringMap<std::optional<Summary>>> memos;
  std::optional<Summary> latestSum;
};

/// By q. Kernels of one ring repeat each other's routines, and machine code those of its IR.
using Summarisers = std::map<uint32_t, Summariser>;

} // namespace bfly::verify

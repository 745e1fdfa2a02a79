// A cone is a short computation on one or two words of known range. Its summary says what it
// computes mod q, and within what range. This is where every arithmetic claim is proved.

#pragma once

#include "verify/Field.h"
#include "verify/Word.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringMap.h"

#include <optional>

namespace bfly::verify {

constexpr unsigned maxLeaves = 2;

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
};

/// coefficient * leaf[x] * leaf[y], where `absent` stands for a factor of 1 and x >= y.
struct Term {
  static constexpr int8_t absent = -1;
  Residue coefficient = 0;
  int8_t x = absent;
  int8_t y = absent;

  bool operator==(const Term &) const = default;
};

/// For all leaves in range, there is an integer in `range` that equals the result mod R and
/// the constant plus the terms mod q. The range holds at most R integers.
struct Summary {
  Range range;
  Residue constant = 0;
  llvm::SmallVector<Term, 3> terms;
  /// Whether the cone attains both ends of the range.
  bool isExact = false;
};

constexpr int64_t maxEnumerated = 1 << 16;

/// Tries every value of the only leaf. Gives the exact range if the result is affine mod q.
std::optional<Summary> summariseByEnumeration(const Cone &cone, Field field, Width width);

/// Follows the cone with polynomials over the integers, splitting into cases where it compares.
std::optional<Summary> summariseByAlgebra(const Cone &cone, Field field, Width width);

/// Picks the method for each cone, and remembers the answers.
class Summariser {
public:
  Summariser(Field field, Width width) : field(field), width(width) {}

  /// The result is valid until the next call.
  const std::optional<Summary> &summarise(const Cone &cone);

  const Field field;
  const Width width;

private:
  llvm::StringMap<std::optional<Summary>> known;
  std::optional<Summary> latestSum;
};

} // namespace bfly::verify

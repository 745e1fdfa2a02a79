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
  enum Kind : uint8_t { Leaf, Constant, Operation };
  Kind kind = Leaf;
  Op op = Op::Add;
  /// The positions of an operation's operands, which come before it.
  uint8_t x = 0;
  uint8_t y = 0;
  /// A leaf is any integer in this range, taken mod 2^16. A constant is range.lo.
  Range range{};
};

struct Cone {
  /// The leaves come first, and the result last. Shift counts are constants below 16.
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

/// For all leaves in range, there is an integer in `range` that equals the result mod 2^16 and
/// the constant plus the terms mod q. The range holds at most 2^16 integers.
struct Summary {
  Range range;
  Residue constant = 0;
  llvm::SmallVector<Term, 3> terms;
};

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

private:
  Field field;
  llvm::StringMap<std::optional<Summary>> known;
  std::optional<Summary> latestSum;
};

} // namespace bfly::verify

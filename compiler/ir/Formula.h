// Constant expressions in unknowns: a twiddle, the low end of a range, or an index.
//
// A routine's constants depend on a twiddle that only the layout knows, so the front end folds
// what it can and passes the rest on in this form.

#pragma once

#include "source/SourceError.h"

#include "llvm/ADT/SmallVector.h"

#include <optional>
#include <vector>

namespace bfly {

/// Wide enough for products of 64-bit constants. Overflow is an error, never a wrap.
using Integer = __int128;

std::string toString(Integer value);

enum class ConstOp {
  Literal,
  Unknown,
  Add,
  Sub,
  Mul,
  DivExact,
  DivFloor,
  DivCeil,
  DivRound,
  Mod,
  Power,
  Less,
  LessEqual,
  Equal,
  NotEqual,
  And,
  Or,
  Min,
  Max,
  Abs,
  Log2,
  Gcd,
  Centre,
  Inverse,
  PowerMod,
  BitReverse,
};

class Formula {
public:
  /// A node: a literal, an unknown, or an operation on earlier nodes.
  using Id = unsigned;

  Id literal(Integer value);
  Id unknown(unsigned position = 0);
  /// Folds at once where the operands are known, and so may fail.
  llvm::Expected<Id> apply(ConstOp op, llvm::ArrayRef<Id> operands, llvm::SMLoc loc);
  /// Copies in another formula with `argument` for its unknown, and returns where each node went.
  llvm::Expected<std::vector<Id>> splice(const Formula &other, Id argument);

  /// The value of a node that does not depend on the unknown.
  std::optional<Integer> known(Id node) const;
  /// For a remainder or a centred one, by a known modulus, the values that it can have.
  std::optional<std::pair<Integer, Integer>> bounds(Id node) const;
  size_t size() const { return nodes.size(); }

  /// The values of the first `count` nodes, or of all.
  llvm::Expected<std::vector<Integer>> evaluate(llvm::ArrayRef<Integer> unknowns,
                                                size_t count = SIZE_MAX) const;

private:
  struct Node {
    ConstOp op;
    Integer value;
    llvm::SmallVector<Id, 3> operands;
    llvm::SMLoc loc;
  };
  Id push(Node node);

  std::vector<Node> nodes;
};

} // namespace bfly

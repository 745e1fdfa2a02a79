// A kernel's contract, as docs/contract.md defines it.

#pragma once

#include "verify/spec/Ring.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Error.h"

#include <optional>
#include <string>
#include <vector>

namespace bfly::verify {

/// The largest degree of a leaf that a function may invert.
constexpr unsigned maxInvertedDegree = 4;

/// How an array of words stands for elements of the ring.
struct Argument {
  std::string name;
  Width width;
  Range range;
  Residue scale = 1;
  Basis basis;
  /// Word p holds value order[p] of the standard order.
  std::vector<unsigned> order;
  unsigned count = 1;
  /// Each polynomial is followed by its words times this, mod R.
  std::optional<Word> companions{};
  /// For a cache, the input whose values it holds. The output's cache holds the function's.
  std::optional<unsigned> cacheOf{};
  /// Whether a cache takes the w of leaf 2i for leaf 2i + 1 too.
  bool isPaired = false;

  /// The words of one polynomial, without their companions.
  size_t length() const { return order.size() - (cacheOf ? basis.blocks() : 0); }
  size_t stride() const { return length() * (companions ? 2 : 1); }
  size_t words() const { return count * stride(); }
  /// A word as its C type shows it, which is unsigned if the range needs that.
  int64_t show(int64_t word) const {
    return width.readFrom(range.hi >= width.count() / 2 ? 0 : width.leastSigned(), word);
  }
};

/// One node of the function. Its operands are earlier nodes.
struct Formula {
  enum Kind { Input, Sum, Difference, Product, Multiple, Inverse };
  Kind kind = Input;
  /// For an input: its position, and which of its polynomials.
  unsigned input = 0;
  unsigned element = 0;
  /// For any other kind, its operands. A lone operand is both.
  unsigned x = 0;
  unsigned y = 0;
  /// For a multiple.
  int64_t factor = 1;
  /// The leaves of an inverse.
  Basis basis{};
};

struct Contract {
  Ring ring;
  Field field;
  std::vector<Argument> inputs;
  Argument output;
  std::vector<Formula> function;
  /// The node of each output polynomial.
  std::vector<unsigned> results;

  /// Whether the function has an inverse, so that the kernel returns a flag.
  bool inverts() const {
    return llvm::any_of(function,
                        [](const Formula &node) { return node.kind == Formula::Inverse; });
  }
};

/// The contract in words, as indented lines.
std::string describe(const Contract &contract);

} // namespace bfly::verify

// A kernel's contract, as docs/contract.md defines it.

#pragma once

#include "verify/spec/Ring.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MathExtras.h"

#include <functional>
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
  /// For a cache, the input whose values it holds. An output's cache holds the function's.
  std::optional<unsigned> cacheOf{};
  /// Whether a cache takes the w of leaf 2i for leaf 2i + 1 too.
  bool isPaired = false;
  /// If not 0, each word is its residue rounded to so many bits, and is congruent to nothing.
  unsigned compressed = 0;
  /// If not 0, memory holds only so many low bits of each word, side by side. Each polynomial
  /// starts a byte.
  unsigned packed = 0;

  /// The words of one polynomial, without their companions.
  size_t length() const { return order.size() - (cacheOf ? basis.blocks() : 0); }
  size_t stride() const { return length() * (companions ? 2 : 1); }
  size_t words() const { return count * stride(); }
  size_t bytes() const {
    return packed ? count * llvm::divideCeil(length() * packed, 8) : words() * width.bytes();
  }
  /// The width of the elements of its C array, and their number.
  Width unit() const { return packed ? Width{8} : width; }
  size_t units() const { return bytes() / unit().bytes(); }
  bool isEncoded() const { return compressed != 0 || packed != 0; }
  /// The residue that a compressed word of an input stands for.
  int64_t decompress(int64_t word, Field field) const {
    return (2 * word * field.q + (int64_t{1} << compressed)) >> (compressed + 1);
  }
  /// The compressed word of an output for a residue.
  Word compress(int64_t residue, Field field) const {
    return ((residue << (compressed + 1)) + field.q) / (2 * int64_t{field.q}) % (1 << compressed);
  }
  /// The range of an input's residues.
  Range residues(Field field) const {
    return compressed ? Range{0, decompress(range.hi, field)} : range;
  }
  /// A word as its C type shows it, which is unsigned if the range needs that.
  int64_t show(int64_t word) const {
    return width.readFrom(range.hi >= width.count() / 2 ? 0 : width.leastSigned(), word);
  }
};

/// Their words, without the companions.
inline size_t residuesIn(llvm::ArrayRef<Argument> arrays) {
  size_t count = 0;
  for (const Argument &array : arrays)
    count += array.count * array.length();
  return count;
}

/// One node of the function. Its operands are earlier nodes.
struct Formula {
  enum Kind { Input, Sum, Difference, Product, Multiple, Inverse, Monomial };
  Kind kind = Input;
  /// For an input: its position, and which of its polynomials.
  unsigned input = 0;
  unsigned element = 0;
  /// For any other kind, its operands. A lone operand is both.
  unsigned x = 0;
  unsigned y = 0;
  /// For a multiple, and for the monomial factor * x^power.
  int64_t factor = 1;
  unsigned power = 0;
  /// The leaves of an inverse.
  Basis basis{};

  bool hasOperands() const { return kind != Input && kind != Monomial; }
};

struct Contract {
  Ring ring;
  Field field;
  std::vector<Argument> inputs;
  std::vector<Argument> outputs;
  std::vector<Formula> function;
  /// The node of each polynomial of each output.
  std::vector<unsigned> results;

  /// Of the words of every array.
  Width width() const { return outputs.front().width; }
  /// The outputs and then the inputs, as the plain call passes them.
  auto arrays() const { return llvm::concat<const Argument>(outputs, inputs); }
  size_t arrayCount() const { return outputs.size() + inputs.size(); }
  bool isEncoded() const { return llvm::any_of(arrays(), std::mem_fn(&Argument::isEncoded)); }
  /// As messages call an output.
  std::string nameOf(const Argument &output) const {
    return outputs.size() == 1 ? "the output" : output.name;
  }

  /// Whether the function has an inverse, so that the kernel returns a flag.
  bool inverts() const {
    return llvm::any_of(function,
                        [](const Formula &node) { return node.kind == Formula::Inverse; });
  }
};

/// The contract in words, as indented lines.
std::string describe(const Contract &contract);

} // namespace bfly::verify

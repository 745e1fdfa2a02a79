// Machine words, and the operations that routines are built from.

#pragma once

#include "ir/Interval.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace bfly {

/// The width of a lane. Signedness belongs to a value, and follows from its range.
struct WordType {
  unsigned bits = 16;

  constexpr int64_t modulus() const { return int64_t{1} << bits; }
  constexpr Interval signedRange() const { return {-modulus() / 2, modulus() / 2 - 1}; }
  constexpr Interval unsignedRange() const { return {0, modulus() - 1}; }
  constexpr bool isSigned(Interval range) const { return signedRange().contains(range); }
  constexpr bool holds(Interval range) const {
    return isSigned(range) || unsignedRange().contains(range);
  }
  /// The integer that a word stands for, given the least that it can be.
  constexpr int64_t read(int64_t word, int64_t least) const {
    return least + ((word - least) & (modulus() - 1));
  }
  /// Reads a word as signed or unsigned, whichever holds the range.
  constexpr int64_t read(int64_t word, Interval range) const {
    return read(word, isSigned(range) ? signedRange().lo : 0);
  }
  /// "int16_t" or "uint16_t", whichever holds the range.
  std::string cType(Interval range) const {
    return (isSigned(range) ? "int" : "uint") + std::to_string(bits) + "_t";
  }

  friend constexpr bool operator==(WordType, WordType) = default;
};

/// The type of a value in code: some words side by side, each in a lane.
struct VectorType {
  WordType word;
  unsigned lanes = 1;

  constexpr unsigned bits() const { return word.bits * lanes; }
  friend constexpr bool operator==(VectorType, VectorType) = default;
};

/// The bits of a lane. Those past its width are 0.
using Word = uint32_t;

enum class WordOp {
  Add,
  Sub,
  AddSaturated,
  SubSaturated,
  AddUnsignedSaturated,
  SubUnsignedSaturated,
  MulLow,
  MulHigh,
  MulHighUnsigned,
  MulHighRounded,
  /// The high word of twice the signed product, saturated, and the same rounded to nearest.
  MulDoubled,
  MulDoubledRounded,
  ShiftLeft,
  ShiftRight,
  ShiftRightSigned,
  ShiftRightRounded,
  And,
  Or,
  Xor,
  Min,
  Max,
  MinUnsigned,
  MaxUnsigned,
  Greater,
  Equal,
};

struct WordOpInfo {
  enum Family { Simple, Multiply, Shift };
  WordOp op;
  /// The name in the language.
  llvm::StringLiteral name;
  Family family;
  /// Whether the order of its operands makes no difference.
  bool commutes = false;
  /// How many operands it takes. The last of a shift is its distance.
  unsigned arity = 2;
};

/// One row for each operation, in the order of the enumeration.
llvm::ArrayRef<WordOpInfo> wordOps();
inline const WordOpInfo &info(WordOp op) { return wordOps()[static_cast<size_t>(op)]; }

Word applyWordOp(WordOp op, WordType word, llvm::ArrayRef<Word> operands);

} // namespace bfly

// Where the bits of a packed array lie. Its words have a few bits each, side by side from the least
// significant on, and each polynomial starts a byte.

#pragma once

#include "ir/Word.h"

#include <vector>

namespace bfly {

/// Shuffles of bytes are cheap within blocks of this size, on every target.
constexpr unsigned blockBytes = 16;

struct Packing {
  /// Of each word.
  unsigned bits = 0;
  /// The words of each polynomial.
  unsigned length = 0;

  /// Of each polynomial.
  unsigned bytes() const { return (bits * length + 7) / 8; }
  /// Where a word of the array starts.
  int64_t bitOf(int64_t word) const { return word / length * bytes() * 8 + word % length * bits; }
  /// How many words there are from this one to the end of its polynomial, up to `lanes`.
  unsigned wordsFrom(int64_t word, unsigned lanes) const {
    return std::min<int64_t>(lanes, length - word % length);
  }
  /// The bytes that hold those words.
  Interval spanOf(int64_t word, unsigned lanes) const {
    return {bitOf(word) / 8, (bitOf(word) + int64_t{bits} * wordsFrom(word, lanes) - 1) / 8};
  }

  /// The bytes that code reads for a vector: its span, and what else of the polynomial makes that
  /// one plain load.
  Interval windowOf(int64_t word, VectorType vector) const;
  /// A few neighbouring vectors are packed together, and fill whole bytes. This is the first word
  /// of the group that has the given one.
  int64_t groupStart(int64_t word, VectorType vector) const;

  std::vector<int64_t> pack(llvm::ArrayRef<int64_t> words) const;
  std::vector<int64_t> unpack(llvm::ArrayRef<int64_t> packed) const;
};

} // namespace bfly

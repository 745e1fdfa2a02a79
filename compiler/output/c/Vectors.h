// The types of generated C, and a small function for each operation that the kernels use.
//
// Nothing in them is undefined or left to the implementation: products are taken in a type twice
// as wide, only unsigned values are shifted or narrowed, and a union gives the signed reading.

#pragma once

#include "target/Code.h"

#include <map>

namespace bfly {

class CVectors {
public:
  /// Every name that it defines starts with `prefix`.
  CVectors(std::string prefix, WordType word, unsigned lanes)
      : prefix(std::move(prefix)), word(word), lanes(lanes) {}

  std::string wordType() const { return prefix + "word"; }
  std::string wideType() const { return prefix + "wide"; }
  std::string vectorType() const { return prefix + "t"; }

  /// The function that carries out an operation on single words.
  std::string operation(WordOp op);
  /// The function that carries out any other instruction, on vectors.
  std::string functionFor(const Instruction &instruction);
  /// A 0 that no compiler can see through. It is wide, and operations that could make a mask take
  /// it last.
  std::string hiddenZero();
  static bool takesZero(WordOp op);
  /// The function that returns whether some word of an array is 0.
  std::string zeroTest();

  /// The types, and the functions that were asked for.
  std::string definitions() const;

private:
  std::string define(const std::string &name, const std::string &text);
  std::string shuffle(llvm::ArrayRef<int> mask, unsigned used);
  std::string shuffleBytes(llvm::ArrayRef<int> mask);
  std::string accessBytes(const Instruction &instruction);
  /// Fills in the prefix and the widths.
  std::string substitute(llvm::StringRef text) const;

  std::string prefix;
  WordType word;
  unsigned lanes;
  std::vector<std::string> names;
  std::string functions;
  std::map<std::string, size_t> shuffles;
  bool checks = false;
};

} // namespace bfly

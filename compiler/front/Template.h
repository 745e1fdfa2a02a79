// The program that `bfly new` prints for a parameter set.

#pragma once

#include "front/Rules.h"

namespace bfly {

struct ParameterSet {
  using Ends = std::pair<Integer, Integer>;

  std::string name = "ring";
  RingKind kind = RingKind::Negacyclic;
  WordType word;
  Given q;
  Given n;
  std::optional<Given> levels;
  std::optional<Given> root;
  /// A range left out is 0..q-1, except that the second input follows the first.
  std::optional<Ends> input;
  std::optional<Ends> secondInput;
  std::optional<Ends> output;
  std::optional<Ends> nttInput;
  std::optional<Ends> nttOutput;
  bool anyOrder = false;
};

llvm::Expected<std::string> writeProgram(const ParameterSet &set);

/// The declarations from `word` to the ring Rq.
void writeRing(llvm::raw_ostream &os, const Ring &ring, WordType word);
/// The basis Hat, and the transforms `forward` and `backward`.
void writeTransforms(llvm::raw_ostream &os, const Ring &ring, Basis basis);

} // namespace bfly

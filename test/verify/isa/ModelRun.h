// A run of an instruction's model, in which some of the state is words of a graph and the rest is
// known. Each architecture's test compares it with a processor.

#pragma once

#include "verify/trace/Processor.h"

#include <random>

namespace bfly::verify {

using Dice = std::mt19937_64;

/// Random, small, or made of the extremes of some size of element.
uint64_t drawBits(Dice &dice);

class ModelRun {
public:
  ModelRun(const Image &image, const Convention &convention, Width width)
      : graph(width), state(image, convention, 0, graph, path), convention(convention) {}

  /// Bytes that stand for the real ones. Truths are 0 or 1 each.
  Bytes makeBytes(llvm::ArrayRef<uint8_t> real, bool isSymbolic, bool areTruths);
  /// Gives the address of the array.
  Pointer addMemory(View bytes);
  /// The register file and then the memory, with none for a byte that the model does not follow.
  std::vector<std::optional<uint8_t>> results() const;

  Graph graph;
  Path path;
  State state;

private:
  NodeId newInput(Word word);

  const Convention &convention;
  std::vector<Word> inputs;
  Pointer memory;
};

} // namespace bfly::verify

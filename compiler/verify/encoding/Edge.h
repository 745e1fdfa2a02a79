// What the four stages of decoding share. Each takes a trace and its contract, and gives a pair
// with one encoding fewer. If the new trace keeps the new contract, the old one keeps the old.

#pragma once

#include "verify/machine/Findings.h"
#include "verify/machine/Graph.h"
#include "verify/spec/Contract.h"

namespace bfly::verify {

struct Decoded {
  Trace trace;
  Contract contract;
  /// For each input, how many low bits of its words are 0, although its range does not say so.
  std::vector<unsigned> lowZeros = std::vector<unsigned>(contract.inputs.size());
};

/// Builds a new graph from the nodes that a trace needs, in order.
class Rewriter {
public:
  explicit Rewriter(const Trace &trace);

  /// The nodes to visit.
  std::vector<NodeId> live;
  const Graph &from;
  const std::shared_ptr<Graph> to;
  /// What each old node has become. One that is left out spoils all that use it.
  std::vector<std::optional<NodeId>> moved;

  /// The node as it is, on what its operands have become.
  void copy(NodeId id);
  /// If a result is spoilt, it fails with "output word N " and the complaint.
  llvm::Expected<Trace> finish(llvm::StringRef complaint) const;

private:
  const Trace &trace;
};

// Packing.cpp

/// Makes an input node of each packed word, or of its residue if that is the word shifted.
llvm::Expected<Decoded> unpackInputs(const Decoded &packed);
/// Finds the word that each field of a packed output holds. The facts are those of its nodes.
llvm::Expected<Decoded> unpackOutputs(const Decoded &packed, llvm::ArrayRef<Fact> facts);

// Rounding.cpp

/// Makes an input node of each residue that a compressed word stands for.
llvm::Expected<Decoded> decompressInputs(const Decoded &compressed);
/// Finds the residue that each compressed word of an output is rounded from.
llvm::Expected<Decoded> decompressOutputs(const Decoded &compressed, const Findings &findings);

} // namespace bfly::verify

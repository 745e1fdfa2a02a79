// The loads and the stores of a pass, with what lies between words in memory and residues:
// companions, packing and compression.

#pragma once

#include "codegen/select/Pack.h"
#include "ir/Rounding.h"

namespace bfly {

/// For each array of a kernel that is compressed, the way to or from its words.
std::vector<Formulation> chooseRoundings(const PlacedKernel &placed, const Target &target);

class Edges {
public:
  /// Is shown each word of an argument, as the caller passed it.
  using Watcher = std::function<void(unsigned value, const Argument &)>;

  Edges(Emitter &emit, const PlacedKernel &placed, llvm::ArrayRef<Formulation> roundings,
        Watcher watcher)
      : emit(emit), placed(placed), network(*placed.network), roundings(roundings),
        watcher(std::move(watcher)) {}

  unsigned load(NodeId id);
  /// If a shuffle only picks the halves of two packed vectors, this loads those halves in its
  /// place.
  std::optional<unsigned> loadShuffled(const Node &shuffle);
  /// A packed word is stored along with the last of its group.
  void store(NodeId id, unsigned value);

  /// For a load, the load of its companions.
  std::map<unsigned, unsigned> companions;

private:
  unsigned access(Instruction::Kind kind, llvm::ArrayRef<unsigned> operands, Access where,
                  unsigned distance);
  unsigned decode(llvm::ArrayRef<NodeId> ids, llvm::function_ref<unsigned(unsigned)> unpack);
  PackedGroup beforeShuffles(llvm::ArrayRef<unsigned> vectors);
  void storeWords(const Node &node, unsigned value);
  void storePacked(NodeId id, unsigned value);
  /// Makes a store wait for the loads that the node's `after` names.
  void order(unsigned store, const Node &node);
  unsigned round(const Formulation &formulation, unsigned value);

  Emitter &emit;
  const PlacedKernel &placed;
  const Network &network;
  llvm::ArrayRef<Formulation> roundings;
  Watcher watcher;
  /// For each node that loads, its instructions that do.
  std::map<NodeId, llvm::SmallVector<unsigned, 2>> loads;
  std::vector<unsigned> stores;
  /// By buffer and first word, the vectors of a group so far, by their own first words.
  std::map<std::pair<unsigned, int64_t>, std::map<int64_t, std::pair<NodeId, unsigned>>> groups;
};

} // namespace bfly

// A network made to fit in words: the routine behind each operation, the reductions, and why.

#pragma once

#include "ir/Network.h"

namespace bfly {

/// The routines that a kernel computes with. Sums without one are plain word operations, and
/// arithmetic on double words never has one.
struct Methods {
  std::optional<RoutineId> multiplier;
  std::optional<RoutineId> product;
  std::optional<RoutineId> adder;
  std::optional<RoutineId> subtractor;
  std::optional<RoutineId> narrowing;

  std::optional<RoutineId> of(Node::Kind kind) const {
    switch (kind) {
    case Node::Scale:
      return multiplier;
    case Node::Mul:
      return product;
    case Node::Add:
    case Node::Accumulate:
      return adder;
    case Node::Sub:
      return subtractor;
    case Node::Narrow:
      return narrowing;
    default:
      return std::nullopt;
    }
  }
};

/// The routine behind one node.
struct Method {
  RoutineId routine = 0;
  /// For a routine that takes a constant, unless the node's factors give one for each element.
  int64_t constant = 0;
};

/// The reducers that follow a node, in order. Its users see only the last result.
using Chain = llvm::SmallVector<RoutineId, 4>;

/// For each argument, the elements of its C array: words, or bytes if it is packed.
using Inputs = std::vector<std::vector<int64_t>>;

struct Reduction {
  /// Unique in the file.
  unsigned id = 0;
  NodeId node = 0;
  /// Its position in the node's chain.
  unsigned link = 0;
  RoutineId reducer = 0;
  Interval before;
  Interval after;
  /// What would go wrong without it, once that has been asked for.
  std::string reason;
  /// Whether anything would, and the index of the value that the reason is about.
  bool isNeeded = false;
  std::optional<unsigned> failingIndex;
  /// An input on which the kernel fails without it, where one was sought and found.
  std::optional<Inputs> witness;
};

struct Placement {
  /// ByHand and Plain make no claim. No reduction of an Irredundant placement can be removed, and
  /// no cheaper placement than an Optimal one exists for the same network and methods.
  enum Quality { Plain, ByHand, Irredundant, Optimal };

  Methods methods;
  /// For each node. Nothing for moves and plain sums.
  std::vector<std::optional<Method>> nodeMethods;
  /// For each node.
  std::vector<Chain> chains;
  /// For each node, the hull of its elements before its chain.
  std::vector<Interval> ranges;
  std::vector<Reduction> reductions;
  Quality quality = Irredundant;
  /// What its reductions cost in one call, in the target's prices or as a count, and a figure that
  /// no placement for the same network and methods is below.
  int64_t cost = 0;
  int64_t lowerBound = 0;
};

/// Reductions that are shown or judged as one.
using ReductionGroup = std::vector<const Reduction *>;

struct PlacedKernel {
  const Program *program = nullptr;
  const Kernel *kernel = nullptr;
  std::shared_ptr<const Network> network;
  Placement placement;

  /// For each stage, the hull of every value computed in it, before any reduction.
  std::vector<Interval> stageRanges() const;
  /// The indices that some reductions apply to, in rising order.
  std::vector<unsigned> indicesOf(llvm::ArrayRef<const Reduction *> reductions) const;
};

void print(llvm::raw_ostream &os, const PlacedKernel &placed);

} // namespace bfly

// The coarse order of a body, which decides what is spilled.
//
// A body is a stack of layers, such as levels and the shuffles between them, and a layer is a row
// of bundles, such as butterflies. Cutting the stack into bands makes each band fall apart into
// tiles that share no values. A tile runs layer by layer, so narrow tiles fit the registers, and
// wide ones hide latency. Neighbouring tiles may overlap, to get some of both.

#pragma once

#include "codegen/schedule/Graph.h"

namespace bfly {

struct Tiling {
  /// Widths count vectors. A band takes them from its last layer.
  struct Layer {
    bool endsBand = false;
    /// Narrower tiles are joined up to this width.
    unsigned abreast = 0;
    /// Narrower tiles overlap, each a little behind the last, up to this width.
    unsigned staggered = 0;

    bool operator==(const Layer &) const = default;
  };
  /// The last layer first.
  std::vector<Layer> layers;
  /// Whether a band ends before the next begins. Otherwise a tile waits until another needs it.
  bool breadthFirst = false;
  /// For each bundle, how many instructions later it comes than its tile would have it.
  std::vector<int> delays;

  bool operator==(const Tiling &) const = default;
};

class Tiler {
public:
  /// The last layer runs in the network's order, or against it.
  Tiler(const Graph &graph, bool descending);

  /// Bands as deep as tiles of the given width allow, counted from the first layer or the last.
  Tiling tilingFor(unsigned width, bool fromLast) const;
  Sequence order(const Tiling &tiling) const;

  unsigned layerOf(VertexId id) const { return layers[id]; }

private:
  struct Bundle {
    unsigned layer = 0;
    std::vector<VertexId> members;
    /// The values that it reads, apart from constants and its own.
    llvm::SmallVector<VertexId, 4> inputs;
  };
  struct Tile {
    /// In rising order.
    std::vector<unsigned> bundles;
    unsigned width = 0;
    unsigned size = 0;
  };

  void findLayers();
  void findBundles();
  void sortBundles(bool descending);
  void sortMembers();
  /// The tiles of the layers from `begin` to before `end`, in the order of their use.
  std::vector<Tile> tilesOf(unsigned begin, unsigned end) const;
  std::vector<int> timesOf(const Tiling &tiling) const;

  const Graph &graph;
  /// For each scheduled vertex.
  std::vector<unsigned> layers;
  std::vector<unsigned> bundleOf;
  /// By layer, and within one, in the order of their use.
  std::vector<Bundle> bundles;
  /// For each layer and one more, its first bundle.
  std::vector<unsigned> firstBundles;
  /// For each bundle, those that it takes values from, and those that read one of its inputs.
  std::vector<llvm::SmallVector<unsigned, 2>> producers;
  std::vector<llvm::SmallVector<unsigned, 2>> siblings;
};

} // namespace bfly

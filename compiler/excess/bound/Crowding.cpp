// For each cell and each number of reductions in its tree, the narrowest range that it can have.

#include "excess/bound/Crowding.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly {
namespace {

/// A term may occur in a tree many times over. Past this many terms, a sum counts as a new one.
constexpr size_t mostTerms = 1 << 12;

struct Tree {
  /// With fewer reductions than this, one of its sums overflows.
  unsigned fewest = 0;
  /// The least size of its range with that many, with one more, and so on. More do not help.
  llvm::SmallVector<int64_t, 4> sizes;
  size_t terms = 1;
};

Tree sumOf(const Tree &a, const Tree &b, int64_t capacity) {
  Tree sum{a.fewest + b.fewest, {}, a.terms + b.terms};
  sum.sizes.assign(a.sizes.size() + b.sizes.size() - 1, INT64_MAX);
  for (auto [i, x] : llvm::enumerate(a.sizes))
    for (auto [j, y] : llvm::enumerate(b.sizes))
      sum.sizes[i + j] = std::min(sum.sizes[i + j], x + y - 1);
  for (; sum.sizes.size() > 1 && sum.sizes[0] > capacity; ++sum.fewest)
    sum.sizes.erase(sum.sizes.begin());
  return sum;
}

/// One more reduction, at the root, does all that any number below it can.
Tree reducible(const Tree &tree, int64_t q) {
  return {tree.fewest, {tree.sizes[0], std::min(tree.sizes.back(), q)}, tree.terms};
}

void listWires(const Relaxation &relaxation, llvm::ArrayRef<Tree> trees, CellId id,
               std::vector<Demand> &demands) {
  const Cell &cell = relaxation.cells()[id];
  if (cell.wire != 0) {
    demands.push_back({cell.wire, 1});
    listWires(relaxation, trees, cell.operands[0], demands);
  } else if (trees[id].terms > 1) {
    for (const CellId operand : cell.operands)
      listWires(relaxation, trees, operand, demands);
  }
}

} // namespace

std::vector<Conflict> findCrowdedSums(const Relaxation &relaxation) {
  const Ranges &ranges = relaxation.ranges;
  const int64_t q = ranges.program.ring.q;
  std::vector<Tree> trees(relaxation.cells().size(), Tree{0, {1}});
  std::vector<Conflict> conflicts;
  for (auto [id, cell] : llvm::enumerate(relaxation.cells())) {
    const Tree &left = trees[cell.operands[0]], &right = trees[cell.operands[1]];
    if (cell.wire != 0) {
      trees[id] = reducible(left, q);
    } else if (!relaxation.isPlainSum(cell)) {
      trees[id] = {0, {relaxation.leastSize(cell, left.sizes.back())}};
    } else if (left.terms + right.terms <= mostTerms) {
      trees[id] = sumOf(left, right, ranges.network.nodes[cell.element.node].word.modulus());
      if (trees[id].fewest == left.fewest + right.fewest)
        continue;
      Conflict &conflict = conflicts.emplace_back(Conflict{{}, trees[id].fewest});
      listWires(relaxation, trees, id, conflict.demands);
      llvm::sort(conflict.demands);
    }
  }
  return conflicts;
}

} // namespace bfly

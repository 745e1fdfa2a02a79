// The excess analysis of a placement that is known only by the rung of each place.
//
// It is a relaxation because each lane, and each use of a value, may take the chain that suits it
// best, where real code has one chain for all. In return a higher rung never does harm, as a real
// reducer may by widening a range. So what fails here fails on all lower rungs too, by any chains.

#pragma once

#include "excess/bound/Ladder.h"
#include "excess/bound/Prospects.h"
#include "excess/ranges/Ranges.h"

namespace bfly {

using CellId = unsigned;
using WireId = unsigned;

/// The sites that a value passes between the operation that makes it and one that uses it. Loads,
/// stores and shuffles only move it, so their chains act as one, and a wire has one rung.
using Wire = llvm::SmallVector<NodeId, 4>;

/// One value. It stands for all the elements that are computed alike.
struct Cell {
  unsigned rule = 0;
  /// Earlier cells. They are the same if the rule takes one, and 0 if it takes none.
  std::array<CellId, 2> operands{};
  /// If this is not 0, the cell is its operand at the end of that wire, and has no rule.
  WireId wire = 0;
  /// One of the elements that it stands for.
  Element element;
};

class Relaxation {
public:
  /// Takes the routines that the ranges have now, and the reductions that the program writes.
  Relaxation(const Ranges &ranges, Ladder rungs);

  /// For a cell whose operands have these prospects, and whose wire is on this rung.
  Prospects evaluate(const Cell &cell, Prospects left, Prospects right, Rung rung);
  /// With every wire on the top rung.
  Prospects best(CellId id) const { return bests[id]; }

  /// Whether it is a sum or a difference of single words, with no routine to keep it small.
  bool isPlainSum(const Cell &cell) const;
  /// For a cell that is neither that nor the end of a wire: how many words its range holds at
  /// least, if its first operand's holds so many.
  int64_t leastSize(const Cell &cell, int64_t ofOperand) const;

  llvm::ArrayRef<Cell> cells() const { return cellList; }
  /// The first is empty.
  llvm::ArrayRef<Wire> wires() const { return wireList; }
  /// A clock that reads the same on every machine.
  uint64_t work() const { return steps; }

  const Ranges &ranges;
  const Ladder ladder;

private:
  struct Rule {
    enum Kind { Given, Hull, Reduce, Operate };
    Kind kind = Given;
    Interval given = {};
    const Summary *reducer = nullptr;
    /// One of those that it is the operation of.
    Element element = {};
  };
  class Builder;

  Prospects apply(unsigned id, Prospects left, Prospects right);
  void applyTo(const Rule &rule, Interval left, Interval right,
               llvm::SmallVectorImpl<Interval> &results);
  Prospects reduce(Prospects value, Rung rung);
  Prospects reduceFreely(Prospects value);

  /// The first are those of the ladder's reducers.
  std::vector<Rule> rules;
  std::vector<Cell> cellList;
  std::vector<Wire> wireList{1};
  std::vector<Prospects> bests;

  ProspectTable table;
  llvm::DenseMap<std::tuple<unsigned, Prospects, Prospects>, Prospects> applied;
  llvm::DenseMap<std::pair<Prospects, Rung>, Prospects> reduced;
  uint64_t steps = 0;
};

} // namespace bfly

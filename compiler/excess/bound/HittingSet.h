// The cheapest spending at the sites that meets a list of conflicts, by the Clp and Cbc solvers.
//
// Every sound placement meets every conflict, so none costs less than that.

#pragma once

#include "excess/bound/Conflicts.h"

#include <map>
#include <set>

class OsiClpSolverInterface;

namespace bfly {

/// A chain at a site costs its own cost so many times, and the extra if it is not empty.
struct Tariff {
  int64_t times = 0;
  int64_t extra = 0;
};

class HittingSet {
public:
  HittingSet(const Relaxation &relaxation, std::vector<Tariff> byNode);
  ~HittingSet();

  /// False if it has the conflict already.
  bool add(const Conflict &conflict);

  /// Both return a lower bound, even if they run out of `budget` and have no solution.
  /// The first lets a demand be partly met.
  int64_t solveInFractions(uint64_t budget);
  /// Looks only for what costs less than `known`.
  int64_t solveInIntegers(int64_t known, uint64_t budget);

  bool hasSolution() const { return isSolved; }
  /// How much of a demand the last solution meets, from 0 to 1.
  double support(Demand demand) const {
    return supports[demand.wire * (ladder.top() + 1) + demand.rung];
  }
  /// What the last solution spends on the chain of a site.
  double spending(NodeId site) const { return valueOf(siteColumns[site]); }

  /// A clock that reads the same on every machine, in the units of `Relaxation::work`.
  uint64_t work() const { return steps; }

private:
  /// A sum of columns, each times its factor, and the least that it may be.
  struct Row {
    std::map<int, double> factors;
    double least = 0;
  };

  int addColumn(int64_t price, int64_t limit);
  int columnOf(Demand demand);
  void flush();
  uint64_t stepsPerPivot() const;
  double boundFromDuals() const;
  int64_t roundUp(double bound) const;
  void take(const double *values);
  double valueOf(int column) const {
    return size_t(column) < solution.size() ? solution[column] : 0;
  }

  const Ladder &ladder;
  llvm::ArrayRef<Wire> wires;
  std::vector<Tariff> tariffs;
  /// The cost of every placement is a multiple of this.
  int64_t unit = 0;
  std::set<Conflict> conflicts;

  std::unique_ptr<OsiClpSolverInterface> solver;
  /// For each node, the column of its chain's cost, or -1.
  std::vector<int> siteColumns;
  /// For each wire and each rung that is demanded of it, the column that says whether it is met.
  std::vector<std::map<Rung, int>> demandColumns;
  /// For each column.
  std::vector<double> prices, limits;
  /// What the solver has not been told yet.
  std::vector<Row> newRows;
  std::set<WireId> changedWires;

  bool isSolved = true;
  std::vector<double> solution, supports;
  uint64_t steps = 0;
};

} // namespace bfly

// A linear program with a column for each site's spending, and one from 0 to 1 for each demand.
// Its rows say that each conflict is met, that a wire on one rung is on the lower ones too, and
// that the sites of a wire together pay for its rung.

#include "excess/bound/HittingSet.h"

#include "llvm/ADT/STLExtras.h"

#include <CbcModel.hpp>
#include <ClpFactorization.hpp>
#include <OsiClpSolverInterface.hpp>

#include <numeric>

namespace bfly {
namespace {

/// The solver's results are good to about this.
constexpr double tolerance = 1e-6;
/// Starting a solve, and a node of the integer search, take about as long as so many pivots.
constexpr uint64_t pivotsPerSolve = 50, pivotsPerNode = 40;

int asLimit(uint64_t count) { return static_cast<int>(std::min<uint64_t>(count + 1, INT_MAX)); }

} // namespace

HittingSet::HittingSet(const Relaxation &relaxation, std::vector<Tariff> byNode)
    : ladder(relaxation.ladder), wires(relaxation.wires()), tariffs(std::move(byNode)),
      solver(std::make_unique<OsiClpSolverInterface>()), siteColumns(tariffs.size(), -1),
      demandColumns(wires.size()), supports(wires.size() * (ladder.top() + 1)) {
  for (const Tariff tariff : tariffs)
    for (const Ladder::Reducer &reducer : ladder.reducers)
      unit = std::gcd(std::gcd(unit, tariff.times * reducer.cost), tariff.extra);
  solver->messageHandler()->setLogLevel(0);
  solver->getModelPtr()->setLogLevel(0);
  // Dense parts would go to the host's LAPACK, whose rounding depends on the processor.
  solver->getModelPtr()->factorization()->setDenseThreshold(0);
}

HittingSet::~HittingSet() = default;

int HittingSet::addColumn(int64_t price, int64_t limit) {
  prices.push_back(static_cast<double>(price));
  limits.push_back(static_cast<double>(limit));
  return static_cast<int>(prices.size()) - 1;
}

int HittingSet::columnOf(Demand demand) {
  std::map<Rung, int> &columns = demandColumns[demand.wire];
  if (const auto known = columns.find(demand.rung); known != columns.end())
    return known->second;
  const Wire &wire = wires[demand.wire];
  for (const NodeId site : wire)
    if (siteColumns[site] < 0)
      siteColumns[site] = addColumn(tariffs[site].times, ladder.cost(ladder.top()));
  // On a longer wire, another site may take the chain and spare the extra.
  const int64_t extra = wire.size() == 1 ? tariffs[wire[0]].extra : 0;
  if (extra != 0 && demand.rung > 1)
    columnOf({demand.wire, 1});

  const auto entry = columns.emplace(demand.rung, addColumn(demand.rung == 1 ? extra : 0, 1)).first;
  if (entry != columns.begin())
    newRows.push_back({{{std::prev(entry)->second, 1}, {entry->second, -1}}});
  if (std::next(entry) != columns.end())
    newRows.push_back({{{entry->second, 1}, {std::next(entry)->second, -1}}});
  changedWires.insert(demand.wire);
  return entry->second;
}

bool HittingSet::add(const Conflict &conflict) {
  if (!conflicts.insert(conflict).second)
    return false;
  Row row{{}, static_cast<double>(conflict.needed)};
  for (const Demand demand : conflict.demands)
    ++row.factors[columnOf(demand)];
  newRows.push_back(std::move(row));
  return true;
}

void HittingSet::flush() {
  for (const WireId id : std::exchange(changedWires, {})) {
    Row &row = newRows.emplace_back();
    for (const NodeId site : wires[id])
      ++row.factors[siteColumns[site]];
    Rung below = 0;
    for (const auto &[rung, column] : demandColumns[id])
      row.factors[column] =
          static_cast<double>(ladder.cost(std::exchange(below, rung)) - ladder.cost(rung));
  }
  std::vector<int> starts{0}, columns;
  std::vector<double> factors, least;
  for (const Row &row : std::exchange(newRows, {})) {
    llvm::append_range(columns, llvm::make_first_range(row.factors));
    llvm::append_range(factors, llvm::make_second_range(row.factors));
    starts.push_back(static_cast<int>(columns.size()));
    least.push_back(row.least);
  }
  const int known = solver->getNumCols(), added = static_cast<int>(prices.size()) - known;
  const std::vector<int> empty(added + 1);
  solver->addCols(added, empty.data(), nullptr, nullptr, nullptr, limits.data() + known,
                  prices.data() + known);
  solver->addRows(static_cast<int>(least.size()), starts.data(), columns.data(), factors.data(),
                  least.data(), nullptr);
}

uint64_t HittingSet::stepsPerPivot() const {
  return 50 + solver->getNumElements() / 80 + solver->getNumRows() / 8;
}

/// Any weights on the rows give a bound, so it does not matter how well the solver has done.
double HittingSet::boundFromDuals() const {
  std::vector<double> weights(solver->getRowPrice(), solver->getRowPrice() + solver->getNumRows());
  double bound = 0;
  for (auto [row, weight] : llvm::enumerate(weights)) {
    weight = std::max(weight, 0.0);
    bound += weight * solver->getRowLower()[row];
  }
  std::vector<double> charged(prices.size());
  solver->getMatrixByCol()->transposeTimes(weights.data(), charged.data());
  for (auto [price, charge, limit] : llvm::zip(prices, charged, limits))
    bound += std::min(price - charge, 0.0) * limit;
  return bound;
}

int64_t HittingSet::roundUp(double bound) const {
  const double units = std::max(bound, 0.0) / static_cast<double>(unit);
  return unit * static_cast<int64_t>(std::ceil(units * (1 - tolerance) - tolerance));
}

/// What a wire's sites spend beyond its demands counts for its lowest rungs that are not met.
void HittingSet::take(const double *values) {
  solution.assign(values, values + prices.size());
  const Rung top = ladder.top();
  auto stepTo = [&](Rung rung) {
    return static_cast<double>(ladder.cost(rung) - ladder.cost(rung - 1));
  };
  for (auto [id, wire] : llvm::enumerate(wires)) {
    double *const shares = &supports[id * (top + 1)];
    double spare = 0, share = 0;
    for (const NodeId site : wire)
      spare += spending(site);
    for (Rung rung = top; rung > 0; --rung) {
      if (const auto known = demandColumns[id].find(rung); known != demandColumns[id].end())
        share = valueOf(known->second);
      shares[rung] = share;
      spare -= share * stepTo(rung);
    }
    for (Rung rung = 1; rung <= top; ++rung) {
      const double used = std::max(std::min((1 - shares[rung]) * stepTo(rung), spare), 0.0);
      spare -= used;
      shares[rung] = std::round((shares[rung] + used / stepTo(rung)) / tolerance) * tolerance;
    }
  }
}

int64_t HittingSet::solveInFractions(uint64_t budget) {
  if (conflicts.empty())
    return 0;
  flush();
  solver->setIntParam(OsiMaxNumIteration, asLimit(budget / stepsPerPivot()));
  solver->resolve();
  steps += (solver->getIterationCount() + pivotsPerSolve) * stepsPerPivot();
  isSolved = solver->isProvenOptimal();
  if (isSolved)
    take(solver->getColSolution());
  return roundUp(boundFromDuals());
}

int64_t HittingSet::solveInIntegers(int64_t known, uint64_t budget) {
  isSolved = false;
  if (conflicts.empty())
    return 0;
  // A node whose solve is cut short would count as having no solution.
  solver->setIntParam(OsiMaxNumIteration, INT_MAX);
  CbcModel model(*solver);
  model.setLogLevel(0);
  for (const auto &columns : demandColumns)
    for (const int column : llvm::make_second_range(columns))
      model.solver()->setInteger(column);
  model.findIntegers(true);
  model.setCutoff(static_cast<double>(known) - static_cast<double>(unit) / 2);
  model.setMaximumNodes(asLimit(budget / (2 * pivotsPerNode * stepsPerPivot())));
  model.setNumberStrong(0);
  model.setNumberBeforeTrust(0);
  model.branchAndBound();
  steps += (model.getIterationCount() + pivotsPerNode * model.getNodeCount() + 4 * pivotsPerSolve) *
           stepsPerPivot();
  isSolved = model.bestSolution() != nullptr;
  if (isSolved)
    take(model.bestSolution());
  if (model.isAbandoned())
    return 0;
  if (!isSolved && model.isProvenInfeasible())
    return known;
  return roundUp(std::min(model.getBestPossibleObjValue(), static_cast<double>(known)));
}

} // namespace bfly

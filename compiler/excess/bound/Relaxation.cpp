// Gathers like elements into cells, and lifts the rules of the analysis from ranges to prospects.

#include "excess/bound/Relaxation.h"

#include "llvm/ADT/STLExtras.h"

#include <numeric>

namespace bfly {
namespace {

/// Finding a range takes about as long as looking up so many that are known.
constexpr uint64_t stepsPerRange = 4;
/// Reducers that move a word by q alone may lead to thousands of ranges, none within another.
constexpr size_t mostReachable = 256;

} // namespace

class Relaxation::Builder {
public:
  explicit Builder(Relaxation &relaxation)
      : relaxation(relaxation), ranges(relaxation.ranges), flow(ranges.flow) {}

  void run() {
    for (const Ladder::Reducer &reducer : relaxation.ladder.reducers)
      ruleFor({Rule::Reduce, {}, reducer.summary});
    add({Rule::Given, {0, 0}}, 0, 0);
    for (NodeId id = 0; id < flow.size(); ++id)
      for (unsigned index = 0; index < flow.elements(id); ++index) {
        current = {id, index};
        Value value = valueOf(current);
        if (const std::optional<RoutineId> written = ranges.network.nodes[id].written)
          value = {add({Rule::Reduce, {}, ranges.reducer(*written)}, use(value), use(value))};
        values.push_back(passOn(value));
      }
  }

private:
  /// A cell, and the sites that it has passed so far.
  struct Value {
    CellId cell = 0;
    WireId wire = 0;
  };

  Value at(Element element) const { return values[flow.offset(element.node) + element.index]; }

  /// Before the node's own reducers.
  Value valueOf(Element element) {
    const Node &node = ranges.network.nodes[element.node];
    if (const auto origins = flow.origins(element.node); !origins.empty())
      return at(origins[element.index]);
    if (flow.sources(element.node).empty())
      return {add({Rule::Given, ranges.before(element)}, 0, 0)};
    if (node.loads() || node.kind == Node::Shuffle)
      return {hullOf(flow.sources(element.node))};

    const Value last = at({node.operands.back(), element.index});
    const Rule operation{Rule::Operate, {}, nullptr, element};
    if (!node.computes()) {
      if (ranges.operationOf(element).required)
        add(operation, use(last), use(last));
      return last;
    }
    const CellId right = use(last);
    if (node.kind != Node::Accumulate)
      return {add(operation, use(at({node.operands.front(), element.index})), right)};
    Value total{add(operation, 0, right)};
    for (unsigned trip = 1; trip < ranges.network.passes[node.pass].trips.back(); ++trip)
      total = {add(operation, use(passOn(total)), right)};
    return total;
  }

  /// Of each node it takes the elements that now reach lowest and highest. Fewer err on the
  /// hopeful side.
  CellId hullOf(llvm::ArrayRef<NodeId> nodes) {
    CellId all = use(at({nodes[0]}));
    for (const NodeId id : nodes) {
      const llvm::ArrayRef<Interval> now = ranges.values(id);
      for (const Interval *extreme : {std::ranges::min_element(now, {}, &Interval::lo),
                                      std::ranges::max_element(now, {}, &Interval::hi)})
        if (const CellId cell = use(at({id, unsigned(extreme - now.begin())})); cell != all)
          all = add({Rule::Hull}, all, cell);
    }
    return all;
  }

  /// Through the current node.
  Value passOn(Value value) {
    if (!flow.isSite(current.node))
      return value;
    std::vector<Wire> &wires = relaxation.wireList;
    const auto [entry, isNew] = longerWires.try_emplace({value.wire, current.node}, wires.size());
    if (isNew) {
      Wire longer = wires[value.wire];
      longer.push_back(current.node);
      wires.push_back(std::move(longer));
    }
    return {value.cell, entry->second};
  }

  CellId use(Value value) {
    return value.wire == 0 ? value.cell : add({0, {value.cell, value.cell}, value.wire, current});
  }

  unsigned ruleFor(const Rule &rule) {
    const auto [entry, isNew] = rules.try_emplace(
        {rule.kind, rule.given, rule.reducer,
         rule.kind == Rule::Operate ? ranges.operationOf(rule.element) : Ranges::Operation{}},
        rules.size());
    if (isNew)
      relaxation.rules.push_back(rule);
    return entry->second;
  }

  CellId add(const Rule &rule, CellId left, CellId right) {
    return add({ruleFor(rule), {left, right}, 0, current});
  }

  CellId add(const Cell &cell) {
    const auto [entry, isNew] =
        cells.try_emplace({cell.rule, cell.operands[0], cell.operands[1], cell.wire}, cells.size());
    if (isNew)
      relaxation.cellList.push_back(cell);
    return entry->second;
  }

  Relaxation &relaxation;
  const Ranges &ranges;
  const Flow &flow;
  Element current;
  /// For each element.
  std::vector<Value> values;
  llvm::DenseMap<std::pair<WireId, NodeId>, WireId> longerWires;
  std::map<std::tuple<Rule::Kind, Interval, const Summary *, Ranges::Operation>, unsigned> rules;
  llvm::DenseMap<std::tuple<unsigned, CellId, CellId, WireId>, CellId> cells;
};

Relaxation::Relaxation(const Ranges &ranges, Ladder rungs)
    : ranges(ranges), ladder(std::move(rungs)) {
  Builder(*this).run();
  bests.resize(cellList.size());
  for (auto [id, cell] : llvm::enumerate(cellList))
    bests[id] = evaluate(cell, bests[cell.operands[0]], bests[cell.operands[1]], ladder.top());
}

Prospects Relaxation::evaluate(const Cell &cell, Prospects left, Prospects right, Rung rung) {
  return cell.wire != 0 ? reduce(left, rung) : apply(cell.rule, left, right);
}

bool Relaxation::isPlainSum(const Cell &cell) const {
  const Node &node = ranges.network.nodes[cell.element.node];
  return cell.wire == 0 && rules[cell.rule].kind == Rule::Operate && !node.isDouble &&
         (node.kind == Node::Add || node.kind == Node::Sub) && !ranges.routine(cell.element.node);
}

int64_t Relaxation::leastSize(const Cell &cell, int64_t ofOperand) const {
  const Rule &rule = rules[cell.rule];
  const int64_t q = ranges.program.ring.q;
  if (rule.kind == Rule::Given)
    return rule.given.size();
  const bool isScaling =
      rule.kind == Rule::Operate && ranges.network.nodes[cell.element.node].kind == Node::Scale;
  // Different residues stay different.
  const bool isOneToOne = isScaling ? std::gcd(ranges.summary(cell.element)->factor(), q) == 1
                                    : rule.kind != Rule::Operate;
  return isOneToOne ? std::min(ofOperand, q) : 1;
}

void Relaxation::applyTo(const Rule &rule, Interval left, Interval right,
                         llvm::SmallVectorImpl<Interval> &results) {
  steps += stepsPerRange;
  if (rule.kind == Rule::Hull)
    results.push_back(hull(left, right));
  else if (rule.kind == Rule::Operate)
    ranges.tryOperation(rule.element, {left, right}, results);
  else if (rule.reducer->domain().contains(left))
    results.push_back(rule.reducer->image(left));
}

Prospects Relaxation::apply(unsigned id, Prospects left, Prospects right) {
  ++steps;
  const Rule &rule = rules[id];
  if (rule.kind != Rule::Given &&
      (left == ProspectTable::unknown || right == ProspectTable::unknown))
    return ProspectTable::unknown;
  const auto [entry, isNew] = applied.try_emplace({id, left, right});
  if (!isNew)
    return entry->second;

  llvm::SmallVector<Interval, 64> results;
  const bool takesTwo = rule.kind == Rule::Hull || (rule.kind == Rule::Operate &&
                                                    ranges.operationOf(rule.element).inputs == 2);
  if (rule.kind == Rule::Given)
    results.push_back(rule.given);
  else
    for (const Interval a : table[left])
      for (const Interval b : takesTwo ? table[right] : llvm::ArrayRef(a))
        applyTo(rule, a, b, results);
  return entry->second = table.add(results);
}

Prospects Relaxation::reduce(Prospects value, Rung rung) {
  if (rung == 0 || value == ProspectTable::none || value == ProspectTable::unknown)
    return value;
  ++steps;
  if (const auto known = reduced.find({value, rung}); known != reduced.end())
    return known->second;
  if (rung == ladder.top())
    return reduced[{value, rung}] = reduceFreely(value);

  // A chain is empty, or one reducer and then a chain that costs the rest.
  llvm::SmallVector<Interval, 64> results(table[value]);
  for (auto [rule, reducer] : llvm::enumerate(ladder.reducers))
    if (const int64_t rest = ladder.cost(rung) - reducer.cost; rest >= 0) {
      const Prospects next = reduce(apply(rule, value, value), ladder.within(rest));
      if (next == ProspectTable::unknown)
        return reduced[{value, rung}] = next;
      llvm::append_range(results, table[next]);
    }
  return reduced[{value, rung}] = table.add(results);
}

/// Follows every reducer from the narrowest range that it has not yet, until nothing new is found.
Prospects Relaxation::reduceFreely(Prospects value) {
  llvm::SmallVector<Interval, 64> found, queue(table[value]);
  while (!queue.empty()) {
    if (found.size() == mostReachable)
      return ProspectTable::unknown;
    const Interval from = *std::ranges::min_element(queue, {}, &Interval::size);
    found.push_back(from);
    for (const Rule &rule : llvm::ArrayRef(rules).take_front(ladder.reducers.size()))
      applyTo(rule, from, from, queue);
    llvm::erase_if(queue, [&](Interval next) {
      return llvm::any_of(found, [&](Interval known) { return next.contains(known); });
    });
  }
  return table.add(found);
}

} // namespace bfly

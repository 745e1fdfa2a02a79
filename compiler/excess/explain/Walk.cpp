// The walk back from a fault to the arguments, which picks an extreme value for each node on the
// way.

#include "excess/explain/Walk.h"

#include "excess/ranges/Faults.h"
#include "ir/Modular.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallPtrSet.h"

#include <numeric>

namespace bfly {
namespace {

/// How many members of a residue class are looked at. A 32-bit word may hold millions.
constexpr int64_t maxMembers = 1024;
/// The steps that one walk may take to reach a given value: of a product, and of a routine's input.
/// There are many good values of the first kind to try, and few of the second.
constexpr int64_t stepsToAProduct = 200;
constexpr int64_t stepsToAnInput = 2000;
/// Running a routine on so many inputs takes about as long as one step: in a row, and one by one.
constexpr int64_t inputsPerStep = 64, membersPerStep = 16;
/// How many ways to split a target between two operands are tried.
constexpr unsigned splitsTried = 8;

/// An element's value after the first `links` of its node's reducers.
struct Point {
  Element element;
  unsigned links;
};

/// Chooses input words so that given points take given values.
class Walker {
public:
  Walker(const Ranges &ranges, std::mt19937 &random, int64_t &totalFuel)
      : ranges(ranges), network(ranges.network), q(ranges.program.ring.q), random(random),
        totalFuel(totalFuel) {
    for (const Buffer &buffer : network.buffers)
      if (buffer.kind == Buffer::Argument)
        chosen.emplace_back(buffer.words + network.lanes);
  }

  Point end(Element element) const {
    return {element, static_cast<unsigned>(ranges.chain(element.node).size())};
  }

  /// Drives a point as far as it can in the direction of `sign`.
  void push(Point point, int sign) {
    if (totalFuel <= 0)
      return;
    point = lookThrough(point);
    const Node &node = network.nodes[point.element.node];
    if (network.passes[node.pass].uniform)
      return;
    if (auto [function, input] = unaryAt(point); function)
      return pushThrough(*function, input, sign);
    // What a narrowing reducer leaves is near the high word.
    if (node.kind == Node::Narrow)
      return push(operand(point, 0), sign);
    // A product that may be far above q is so only where both its factors are large.
    if (node.kind == Node::Mul && (node.isDouble || rangeAt(point).size() > 2 * q)) {
      const Interval left = rangeAt(operand(point, 0));
      const int side = left.hi >= -left.lo ? 1 : -1;
      push(operand(point, 0), side);
      return push(operand(point, 1), side * sign);
    }
    if (offsetOfSum(point)) {
      // A word that is both added and multiplied goes to its end first, and then gives way.
      const unsigned first = isArgument(lookThrough(operand(point, 1)));
      for (unsigned k : {first, 1 - first})
        push(operand(point, k), k == 1 && node.kind == Node::Sub ? -sign : sign);
      return;
    }
    const Interval range = rangeAt(point);
    if (isArgument(point) && !wordAt(point.element)) {
      choose(point.element, sign > 0 ? range.hi : range.lo);
      pushed.insert(&wordAt(point.element));
      return;
    }
    for (int64_t slack = 0; slack < range.size() && totalFuel > 0; slack += slack / 4 + 1)
      if (attempt(point, sign > 0 ? range.hi - slack : range.lo + slack, stepsToAProduct))
        return;
  }

  Draft chosen;

private:
  int64_t within(Interval range) {
    return range.lo + static_cast<int64_t>(random() % range.size());
  }
  Interval rangeAt(Point point) const {
    return point.links == ranges.chain(point.element.node).size()
               ? ranges.values(point.element.node)[point.element.index]
               : ranges.before(point.element, point.links);
  }
  Point operand(Point point, unsigned k) const {
    return end({network.nodes[point.element.node].operands[k], point.element.index});
  }
  /// For a sum or difference that at most adds a constant, that constant.
  std::optional<int64_t> offsetOfSum(Point point) const {
    const NodeId id = point.element.node;
    if (network.nodes[id].kind != Node::Add && network.nodes[id].kind != Node::Sub)
      return std::nullopt;
    return ranges.summary({id}) ? ranges.summary({id})->offset() : 0;
  }

  /// Requires a point that has been looked through.
  bool isArgument(Point point) const {
    const Node &node = network.nodes[point.element.node];
    return point.links == 0 && node.loads() && !network.passes[node.pass].uniform;
  }

  /// A point's range, which is one value if it follows from one word that is already chosen.
  Interval freedomAt(Point point) {
    Point source = lookThrough(point);
    const auto [function, input] = unaryAt(source);
    if (function)
      source = lookThrough(input);
    if (!isArgument(source) || !wordAt(source.element))
      return rangeAt(point);
    const int64_t word = *wordAt(source.element), value = function ? (*function)(word) : word;
    return {value, value};
  }

  /// Skips nodes that only move a value.
  Point lookThrough(Point point) const {
    while (point.links == 0) {
      Node::Kind kind = network.nodes[point.element.node].kind;
      if (auto origins = ranges.flow.origins(point.element.node); !origins.empty())
        point = end(origins[point.element.index]);
      else if (kind == Node::Copy || kind == Node::Store)
        point = operand(point, 0);
      else
        break;
    }
    return point;
  }

  std::pair<const Summary *, Point> unaryAt(Point point) const {
    if (point.links > 0)
      return {ranges.reducer(ranges.chain(point.element.node)[point.links - 1]),
              {point.element, point.links - 1}};
    if (network.nodes[point.element.node].kind == Node::Scale)
      return {ranges.summary(point.element), operand(point, 0)};
    return {nullptr, point};
  }

  /// Moves a word that was only pushed to an end, as far as its product gains more than it loses.
  void giveWay(const Summary &function, Point input, int sign) {
    int64_t &word = *wordAt(input.element);
    const int64_t end = word;
    auto gain = [&](auto pair) { return sign * pair.first - std::abs(pair.second - end); };
    const auto pairs = function.survey(intersect(rangeAt(input), {end - q / 4, end + q / 4}), q);
    word = llvm::max_element(pairs, [&](auto a, auto b) { return gain(a) < gain(b); })->second;
    totalFuel -= static_cast<int64_t>(pairs.size()) / inputsPerStep;
  }

  /// Tries inputs from the best result down, skipping ever more of them.
  void pushThrough(const Summary &function, Point input, int sign) {
    if (const Point source = lookThrough(input);
        isArgument(source) && pushed.erase(&wordAt(source.element)))
      return giveWay(function, source, sign);
    Interval range = rangeAt(input);
    std::vector<std::pair<int64_t, int64_t>> ranked = function.survey(range, q);
    totalFuel -= static_cast<int64_t>(ranked.size()) / inputsPerStep;
    for (int64_t &result : llvm::make_first_range(ranked))
      result *= -sign;
    size_t sorted = 0;
    for (size_t rank = 0; rank < ranked.size(); rank += 1 + rank / 16) {
      if (rank >= sorted) {
        size_t next = std::min(ranked.size(), 16 * rank + 64);
        std::partial_sort(ranked.begin() + sorted, ranked.begin() + next, ranked.end());
        sorted = next;
      }
      if (attempt(input, ranked[rank].second, stepsToAnInput))
        return;
    }
  }

  bool attempt(Point point, int64_t target, int64_t steps) {
    fuel = std::min(steps, totalFuel);
    totalFuel -= fuel;
    bool reached = reach(point, target);
    totalFuel += std::max<int64_t>(fuel, 0);
    return reached;
  }

  /// Makes a point take exactly `target`, or changes nothing.
  bool reach(Point point, int64_t target) {
    point = lookThrough(point);
    const Node &node = network.nodes[point.element.node];
    if (--fuel < 0 || network.passes[node.pass].uniform || !rangeAt(point).contains(target))
      return false;
    if (auto [function, input] = unaryAt(point); function) {
      const Summary &f = *function;
      if (f.factor() == 0)
        return f(rangeAt(input).lo) == target;
      return reachAny(input, mulMod(target, invMod(f.factor(), q), q),
                      [&](int64_t x) { return f(x) == target; });
    }
    if (node.kind == Node::Load || node.kind == Node::Broadcast)
      return choose(point.element, target);
    if (node.kind == Node::Constant)
      return true;
    // The rest of the walk knows only routines and sums of two words.
    if (node.isDouble || node.kind >= Node::Narrow)
      return false;

    const std::optional<int64_t> offset = offsetOfSum(point);
    for (unsigned tries = 0; tries < splitsTried && fuel > 0; ++tries) {
      size_t mark = trail.size();
      if (offset ? reachSum(point, target - *offset, tries) : reachByRoutine(point, target))
        return true;
      for (; trail.size() > mark; trail.pop_back())
        trail.back()->reset();
    }
    return false;
  }

  /// Tries the values of a residue class that `accept`, from the middle of the range outwards,
  /// since the middle is the easiest to reach.
  bool reachAny(Point point, int64_t residue, llvm::function_ref<bool(int64_t)> accept) {
    Interval range = rangeAt(point);
    int64_t middle = std::midpoint(range.lo, range.hi);
    int64_t nearest = middle + centred(residue - middle, q);
    unsigned tries = 0;
    for (int64_t k = 0; k <= std::min(range.size() / q + 2, maxMembers) && tries < 2; ++k) {
      totalFuel -= k % membersPerStep == membersPerStep - 1;
      int64_t x = nearest + (k % 2 ? -(k + 1) / 2 : k / 2) * q;
      if (range.contains(x) && accept(x) && (++tries, reach(point, x)))
        return true;
    }
    return false;
  }

  /// Shares the target out in proportion to the operands' ranges, more loosely with each try.
  bool reachSum(Point point, int64_t target, unsigned tries) {
    const int sign = network.nodes[point.element.node].kind == Node::Sub ? -1 : 1;
    Point left = operand(point, 0), right = operand(point, 1);
    const Interval a = freedomAt(left),
                   b = sign > 0 ? freedomAt(right) : Interval{} - freedomAt(right);
    const Interval possible = intersect(a, Interval{target, target} - b);
    if (possible.empty())
      return false;
    int64_t fair = a.lo + static_cast<int64_t>(Integer{target - a.lo - b.lo} * a.size() /
                                               (a.size() + b.size()));
    int64_t spread = possible.size() * (tries + 1) / (2 * splitsTried);
    int64_t x = std::clamp(fair + within({-spread, spread}), possible.lo, possible.hi);
    return reach(right, sign * (target - x)) && reach(left, x);
  }

  bool reachByRoutine(Point point, int64_t target) {
    const Node::Kind kind = network.nodes[point.element.node].kind;
    const Summary &function = *ranges.summary(point.element);
    int64_t b = within(rangeAt(operand(point, 1)));
    int64_t residue = kind == Node::Mul   ? mulMod(target, invMod(b * function.factor(), q), q)
                      : kind == Node::Sub ? target + b
                                          : target - b;
    return reachAny(operand(point, 0), residue,
                    [&](int64_t a) { return function(a, b) == target; }) &&
           reach(operand(point, 1), b);
  }

  std::optional<int64_t> &wordAt(Element load) {
    const Node &node = network.nodes[load.node];
    const unsigned lane = node.kind == Node::Load ? load.index % network.lanes : 0;
    const int64_t address =
        network.passes[node.pass].address(node.access, load.index / network.lanes);
    return chosen[node.access.buffer - ranges.kernel.bufferOf(0)][address + lane];
  }

  bool choose(Element load, int64_t value) {
    std::optional<int64_t> &word = wordAt(load);
    if (!word) {
      word = value;
      trail.push_back(&word);
    }
    return word == value;
  }

  const Ranges &ranges;
  const Network &network;
  int64_t q;
  std::mt19937 &random;
  int64_t &totalFuel;
  std::vector<std::optional<int64_t> *> trail;
  /// The words that are at an end of their range only to make a sum large.
  llvm::SmallPtrSet<std::optional<int64_t> *, 16> pushed;
  int64_t fuel = 0;
};

/// Drives the faulty value of one element up or down.
void provoke(Walker &walker, const Ranges &ranges, const Fault &fault, unsigned element, int sign) {
  const Node &node = ranges.network.nodes[fault.node];
  if (ranges.network.passes[node.pass].uniform)
    return;
  if (fault.kind != Fault::Operand)
    return walker.push({{fault.node, element}, fault.position}, sign);
  walker.push(walker.end({node.operands[fault.position], element}), sign);
  // A sum by a routine goes wrong soonest when its other operand pulls the same way.
  if (node.kind == Node::Add || node.kind == Node::Sub)
    walker.push(walker.end({node.operands[1 - fault.position], element}),
                node.kind == Node::Sub ? -sign : sign);
}

} // namespace

std::vector<unsigned> mostExtreme(const Ranges &ranges, const Fault &fault, int sign) {
  const NodeId culprit = culpritOf(ranges, fault);
  std::vector<std::pair<int64_t, unsigned>> ranked;
  for (unsigned e = 0; e < ranges.flow.elements(fault.node); ++e) {
    Interval value = culprit == fault.node ? ranges.before({culprit, e}, fault.position)
                                           : ranges.values(culprit)[e];
    ranked.emplace_back(sign > 0 ? -value.hi : value.lo, e);
  }
  llvm::sort(ranked);
  auto elements = llvm::make_second_range(ranked);
  return {elements.begin(), elements.end()};
}

Draft walkBack(const Ranges &ranges, const Fault &fault, unsigned element, int sign,
               std::mt19937 &random, int64_t &fuel) {
  Walker walker(ranges, random, fuel);
  provoke(walker, ranges, fault, element, sign);
  return std::move(walker.chosen);
}

} // namespace bfly

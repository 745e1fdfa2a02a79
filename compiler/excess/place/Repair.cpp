// How each kind of fault is mended: an operand out of range, a sum that overflows, or a running
// sum.

#include "excess/place/Repair.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly {
namespace {

/// Mending one use of a value can break another. A node that keeps failing gets fully reduced
/// operands, which suit every use, and after that the attempt ends.
constexpr unsigned gentleAttempts = 6;
constexpr unsigned maxAttempts = 24;

} // namespace

void Repair::set(NodeId id, const Chain &chain) {
  extraCost += chains.cost(id, chain) - chains.cost(id, ranges.chain(id));
  ranges.setChain(id, chain);
  changedNodes.push_back(id);
}

void Repair::clear() {
  for (NodeId id = 0; id < ranges.flow.size(); ++id)
    if (ranges.flow.isSite(id))
      set(id, {});
}

bool Repair::run(int64_t allowance, NodeId last) {
  while (std::optional<Fault> fault = ranges.settle(last)) {
    unsigned attempt = attempts[fault->node]++;
    if (attempt == maxAttempts || !mend(*fault, attempt) || extraCost > allowance)
      return false;
  }
  return true;
}

bool Repair::mend(const Fault &fault, unsigned attempt) {
  const Node &node = ranges.network.nodes[fault.node];
  const Interval reduced{0, ranges.program.ring.q - 1};
  asked.clear();
  if (node.kind == Node::Accumulate)
    return mendAccumulator(fault.node) || (node.isDouble && narrowFactors(fault.node));
  if (fault.kind == Fault::Link && !node.written) {
    // The chain was chosen for another range. Whatever needed it will ask again.
    set(fault.node, {});
    return true;
  }
  if (fault.kind != Fault::Overflow) {
    NodeId operand = node.operands[fault.position];
    return (attempt >= gentleAttempts && fault.allowed.contains(reduced) &&
            require(operand, reduced)) ||
           require(operand, fault.allowed);
  }
  if (attempt < gentleAttempts && mendSum(fault, attempt >= gentleAttempts / 2))
    return true;
  return require(node.operands[0], reduced) || require(node.operands[1], reduced);
}

/// Returns whether it changed anything.
bool Repair::require(NodeId id, Interval target) {
  if (target.contains(ranges.hullOf(id)) || !asked.insert({id, target.lo, target.hi}).second)
    return false;
  const Node &node = ranges.network.nodes[id];
  if (node.kind == Node::Accumulate)
    return node.isDouble && (mendAccumulator(id, target) || narrowFactors(id));
  if (node.isDouble && node.kind == Node::Mul)
    return narrowFactors(id);
  if (ranges.flow.isSite(id)) {
    Interval range = ranges.hullBefore(id);
    if (const std::optional<Chain> chain = chains.fit(range, target)) {
      set(id, *chain);
      return true;
    }
    if (node.isDouble)
      return narrowFactors(id);
    // The reducers may be too weak for a product until its operands are smaller.
    if (node.word.isSigned(range))
      return node.kind == Node::Mul &&
             llvm::any_of(node.operands, [&](NodeId operand) { return narrow(operand); });
  }
  // No reducer takes this vector, so its unsigned lanes must be avoided earlier.
  const bool passesOn = !ranges.flow.isSite(id) && !node.written;
  llvm::ArrayRef<NodeId> sources = ranges.flow.sources(id);
  if (llvm::any_of(sources, [&](NodeId source) {
        return require(source, passesOn ? target : ranges.network.nodes[source].word.signedRange());
      }))
    return true;
  // Signed operands made them, by a sum that only a narrower operand avoids.
  return ranges.flow.isSite(id) && llvm::any_of(sources, [&](NodeId s) { return narrow(s); });
}

/// Centres a value, or comes as near as the reducers can. Returns whether it changed anything.
bool Repair::narrow(NodeId id) {
  const int64_t q = ranges.program.ring.q;
  if (require(id, {-q / 2, q / 2}))
    return true;
  if (!ranges.flow.isSite(id) || ranges.network.nodes[id].kind == Node::Accumulate)
    return false;
  const Chains::Option &best =
      *llvm::min_element(chains.options(ranges.hullBefore(id)), [](const auto &a, const auto &b) {
        return a.result.magnitude() < b.result.magnitude();
      });
  if (best.result.magnitude() >= ranges.hullOf(id).magnitude())
    return false;
  set(id, best.chain);
  return true;
}

/// Centres one factor of the double products in a sum, the largest that it can. Returns whether it
/// changed anything.
bool Repair::narrowFactors(NodeId id) {
  auto operands = ranges.network.nodes[id].operands;
  if (ranges.hullOf(operands.back()).magnitude() > ranges.hullOf(operands.front()).magnitude())
    std::swap(operands.front(), operands.back());
  return llvm::any_of(operands, [&](NodeId operand) {
    return ranges.network.nodes[operand].isDouble ? narrowFactors(operand) : narrow(operand);
  });
}

/// Where no reducer may go, there is only the empty chain.
llvm::ArrayRef<Chains::Option> Repair::optionsAt(NodeId id) {
  const llvm::ArrayRef<Chains::Option> all = chains.options(ranges.hullBefore(id));
  return ranges.network.nodes[id].isDouble && !ranges.flow.isSite(id) ? all.take_front() : all;
}

/// Tries each pair of chains on the two operands, judged on the worst lane or on whole vectors.
bool Repair::mendSum(const Fault &fault, bool wholeVectors) {
  const Network &network = ranges.network;
  const NodeId a = network.nodes[fault.node].operands[0], b = network.nodes[fault.node].operands[1];
  const WordType word = network.nodes[fault.node].word;
  // A butterfly takes the sum and the difference of the same pair, so both are mended at once.
  bool adds = false, subtracts = false;
  for (NodeId user : ranges.flow.users(a))
    if (network.nodes[user].operands == network.nodes[fault.node].operands) {
      adds |= network.nodes[user].kind == Node::Add;
      subtracts |= network.nodes[user].kind == Node::Sub;
    }

  auto optionsFor = [&](NodeId id) {
    const auto all = optionsAt(id);
    llvm::SmallVector<Chains::Option, 16> options(all.begin(), all.end());
    if (!wholeVectors) {
      Interval lane = ranges.before({id, fault.element});
      for (Chains::Option &option : options)
        option.result = chains.apply(option.chain, lane);
    }
    // A chain that is there already serves some other lane or use, and may only get stronger.
    llvm::erase_if(options, [&](const Chains::Option &option) {
      return !wholeVectors && option.cost < chains.cost(ranges.chain(id));
    });
    return options;
  };
  const auto lefts = optionsFor(a), rights = optionsFor(b);
  auto fits = [&](Interval sum) {
    return network.nodes[fault.node].isDouble ? word.isSigned(sum + Interval{-1, 1})
                                              : word.holds(sum);
  };
  const Chains::Option *bestLeft = nullptr, *bestRight = nullptr;
  double best = std::numeric_limits<double>::infinity();
  for (const Chains::Option &left : lefts)
    for (const Chains::Option &right : rights) {
      Interval sum = left.result + right.result, difference = left.result - right.result;
      if ((a == b && left.chain != right.chain) || (adds && !fits(sum)) ||
          (subtracts && !fits(difference)))
        continue;
      int64_t magnitude =
          std::max(adds ? sum.magnitude() : 0, subtracts ? difference.magnitude() : 0);
      double score =
          static_cast<double>(left.cost + right.cost) +
          foresight * static_cast<double>(magnitude) / static_cast<double>(ranges.program.ring.q);
      if (score < best)
        std::tie(best, bestLeft, bestRight) = std::tuple(score, &left, &right);
    }
  if (!bestLeft)
    return false;
  set(a, bestLeft->chain);
  set(b, bestRight->chain);
  return true;
}

/// A running sum depends on its own chain, so pairs of chains are tried for real, cheapest first.
bool Repair::mendAccumulator(NodeId id, std::optional<Interval> target) {
  const NodeId term = ranges.network.nodes[id].operands[0];
  const WordType word = ranges.network.nodes[id].word;
  const int64_t q = ranges.program.ring.q;
  std::vector<Chain> own;
  for (Interval range : {word.signedRange(), word.unsignedRange(), Interval{0, 2 * q - 2}})
    for (const Chains::Option &option : chains.options(range))
      if (!llvm::is_contained(own, option.chain))
        own.push_back(option.chain);

  std::multimap<int64_t, std::pair<Chain, Chain>> pairs;
  for (const Chains::Option &option : optionsAt(term))
    for (const Chain &chain : own)
      pairs.insert({option.cost + chains.cost(chain), {option.chain, chain}});
  for (const auto &[onTerm, onSum] : llvm::make_second_range(pairs)) {
    Ranges::Mark mark = ranges.mark();
    ranges.setChain(term, onTerm);
    ranges.setChain(id, onSum);
    const bool sound = !ranges.settle(id) && (!target || target->contains(ranges.hullOf(id)));
    ranges.rollBack(mark);
    if (sound) {
      set(term, onTerm);
      set(id, onSum);
      return true;
    }
  }
  return false;
}

} // namespace bfly

// Finds the values among a trace's words, gives each a depth and a coefficient, and tests each
// reduction by proving the trace without it.

#include "verify/explore/Survey.h"

#include "verify/explore/Bounds.h"

#include <map>

using namespace llvm;

namespace bfly::verify {
namespace {

/// The words that the tests of all reductions may prove together.
constexpr size_t maxWordsProved = 1 << 25;
/// No routine has more words.
constexpr size_t maxRoutine = 64;

Range hull(Range x, Range y) { return {std::min(x.lo, y.lo), std::max(x.hi, y.hi)}; }

void include(std::optional<Range> &cell, Range range) { cell = hull(cell.value_or(range), range); }

/// For a reduced word, the word that it reduces.
using Bypass = DenseMap<NodeId, NodeId>;

Trace without(const Trace &trace, const Bypass &bypass) {
  const Graph &old = *trace.graph;
  const auto graph = std::make_shared<Graph>(old.width);
  std::vector<NodeId> ids;
  for (NodeId id = 0; id < old.size(); ++id) {
    Node node = old[id];
    for (NodeId &operand : MutableArrayRef(node.operands).take_front(node.uses().size()))
      operand = ids[operand];
    const auto source = bypass.find(id);
    ids.push_back(source != bypass.end()    ? ids[source->second]
                  : node.kind == Node::High ? node.operands[0] + 1
                                            : graph->intern(node));
  }
  Trace result{
      graph, {}, trace.tested ? std::optional(ids[*trace.tested]) : std::nullopt, trace.quote};
  for (const NodeId id : trace.output)
    result.output.push_back(ids[id]);
  return result;
}

class Surveyor {
public:
  Surveyor(const Trace &trace, const Contract &contract)
      : trace(trace), graph(*trace.graph), contract(contract), summariser(contract.field),
        findings(examine(trace, contract, summariser)), depths(graph.size()), roots(graph.size()),
        isFactor(graph.size()) {}

  Expected<Survey> run(const std::string &symbol);

private:
  /// Whether a word stands for something of the inputs, and is not just part of a routine.
  bool isValue(NodeId id) const {
    const Node &node = graph[id];
    return facts[id].kind == Fact::Congruent && facts[id].degree != 0 && !node.isDouble() &&
           node.kind != Node::High && !(node.is(Op::Mul) && isFactor[id]);
  }
  bool isShifted(NodeId id) const {
    return (graph[id].is(Op::Add) || graph[id].is(Op::Sub)) &&
           graph.constant(graph[id].operands[1]) && hashes[graph[id].operands[0]] == hashes[id];
  }
  SmallVector<NodeId> valuesBehind(NodeId id) const;
  void findCoefficients();
  void addValue(NodeId id);
  void testReductions();

  const Trace &trace;
  const Graph &graph;
  const Contract &contract;
  Summariser summariser;
  const Findings findings;
  const std::vector<uint64_t> &hashes = findings.hashes;
  const std::vector<Fact> &facts = findings.facts;
  std::vector<unsigned> depths;
  /// The input or the mixture that a value is a function of.
  std::vector<NodeId> roots;
  /// A low product that is multiplied again is Montgomery's, even if it happens not to wrap.
  std::vector<bool> isFactor;
  std::vector<unsigned> coefficients;
  Survey result;
  /// The position of each reduction, by its instruction and its depth, and its words.
  std::map<std::pair<uint32_t, unsigned>, size_t> positions;
  std::vector<Bypass> bypasses;
};

SmallVector<NodeId> Surveyor::valuesBehind(NodeId id) const {
  SmallVector<NodeId> met(graph[id].uses()), values;
  for (size_t next = 0; next < std::min(met.size(), maxRoutine); ++next) {
    const NodeId word = met[next];
    if (isValue(word))
      values.push_back(word);
    else
      for (const NodeId operand : graph[word].uses())
        if (!is_contained(met, operand))
          met.push_back(operand);
  }
  return values;
}

/// In a transform that works in place, a word's inputs agree in the digits of its index that are
/// still to be mixed, and its outputs in those that have been. Some may never be mixed.
void Surveyor::findCoefficients() {
  const unsigned n = contract.ring.n;
  auto indexOf = [&](const Argument &array, size_t word) {
    return array.order[word % array.stride() % array.length()];
  };
  std::vector<unsigned> firstIn(graph.size(), n), firstOut(graph.size(), n), unmixed(n + 1);
  for (NodeId id = 0; id < graph.size(); ++id) {
    const Node &node = graph[id];
    if (node.kind == Node::Input)
      firstIn[id] = indexOf(contract.inputs[node.operands[0]], node.operands[1]);
    for (const NodeId operand : node.uses())
      firstIn[id] = std::min(firstIn[id], firstIn[operand]);
  }
  for (const auto &[word, id] : enumerate(trace.output)) {
    const unsigned index = indexOf(contract.outputs[0], word);
    firstOut[id] = std::min(firstOut[id], index);
    unmixed[index] = firstIn[id];
    if (word % contract.outputs[0].stride() < contract.outputs[0].length() &&
        facts[id].kind == Fact::Congruent)
      include(result.output[index], facts[id].range());
  }
  coefficients.resize(graph.size());
  for (NodeId id = graph.size(); id-- > 0;) {
    for (const NodeId operand : graph[id].uses())
      firstOut[operand] = std::min(firstOut[operand], firstOut[id]);
    coefficients[id] = graph[id].kind == Node::Input
                           ? firstIn[id]
                           : (firstIn[id] + firstOut[id] + n - unmixed[firstOut[id]]) % n;
  }
}

void Surveyor::addValue(NodeId id) {
  const SmallVector<NodeId> behind = valuesBehind(id);
  for (const NodeId value : behind)
    depths[id] = std::max(depths[id], depths[value]);
  const auto *same = find_if(behind, [&](NodeId value) { return hashes[value] == hashes[id]; });
  const bool mixes = same == behind.end() &&
                     any_of(behind, [&](NodeId value) { return roots[value] != roots[behind[0]]; });
  roots[id] = mixes || behind.empty() ? id : roots[same != behind.end() ? *same : behind[0]];
  const unsigned depth = depths[id] += mixes;
  if (result.depths.size() <= depth)
    result.depths.resize(depth + 1, Survey::Row(contract.ring.n));
  include(result.depths[depth][coefficients[id]], facts[id].range());
  if (same == behind.end() || isShifted(id))
    return;

  // A conditional subtraction starts by taking q off.
  const NodeId source = isShifted(*same) ? graph[*same].operands[0] : *same;
  const auto [entry, isNew] = positions.try_emplace({graph[id].source, depth}, bypasses.size());
  if (isNew) {
    bypasses.emplace_back();
    result.reductions.push_back({trace.quote(graph[id].source),
                                 depth,
                                 {},
                                 0,
                                 facts[source].range(),
                                 facts[id].range(),
                                 Survey::Reduction::Untried,
                                 ""});
  }
  Survey::Reduction &reduction = result.reductions[entry->second];
  bypasses[entry->second][id] = source;
  reduction.before = hull(reduction.before, facts[source].range());
  reduction.after = hull(reduction.after, facts[id].range());
  reduction.coefficients.push_back(coefficients[id]);
  ++reduction.words;
}

void Surveyor::testReductions() {
  Bypass removed;
  const size_t affordable = maxWordsProved / (2 * graph.size());
  for (auto [reduction, own] : zip(result.reductions, ArrayRef(bypasses).take_front(affordable))) {
    if (std::optional<std::string> doubt = findDoubt(without(trace, own), contract, summariser)) {
      reduction.need = Survey::Reduction::Needed;
      reduction.reason = std::move(*doubt);
      continue;
    }
    Bypass all = removed;
    all.insert(own.begin(), own.end());
    const bool isFree = removed.empty() || !findDoubt(without(trace, all), contract, summariser);
    reduction.need = isFree ? Survey::Reduction::Needless : Survey::Reduction::NeedlessAlone;
    if (isFree)
      removed = std::move(all);
  }
}

Expected<Survey> Surveyor::run(const std::string &symbol) {
  if (findDoubt(trace, contract, summariser))
    return createStringError(
        symbol +
        " is proved only in parts, as one that works modulo other primes is, so it has no report");
  result.symbol = symbol;
  result.output.resize(contract.ring.n);
  findCoefficients();
  for (NodeId id = 0; id < graph.size(); ++id)
    if (graph[id].kind == Node::Compute && isMultiply(graph[id].op))
      for (const NodeId operand : graph[id].uses())
        isFactor[operand] = true;
  for (NodeId id = 0; id < graph.size(); ++id)
    if (isValue(id))
      addValue(id);
  for (Survey::Reduction &reduction : result.reductions) {
    sort(reduction.coefficients);
    reduction.coefficients.erase(llvm::unique(reduction.coefficients),
                                 reduction.coefficients.end());
  }
  testReductions();
  const bool isTied = any_of(
      contract.inputs, [](const Argument &input) { return input.cacheOf || input.companions; });
  if (const std::optional<Range> proved = provedRange(trace, facts); proved && !isTied)
    result.reached = reachedRange(trace, contract, facts, *proved);
  return std::move(result);
}

} // namespace

Expected<std::vector<Survey>> survey(ArrayRef<MemoryBufferRef> files, MemoryBufferRef claims) {
  Expected<std::unique_ptr<Code>> code = loadCode(files);
  if (!code)
    return code.takeError();
  Functions functions(**code);
  Expected<std::vector<Functions::Function *>> stated = functions.addStated(claims);
  if (!stated)
    return stated.takeError();
  std::vector<Survey> surveys;
  for (Functions::Function *function : *stated) {
    Expected<Trace> trace = firstTrace(functions, *function);
    if (!trace)
      return trace.takeError();
    if (Error error = Surveyor(*trace, function->claim.contract)
                          .run(function->claim.symbol)
                          .moveInto(surveys.emplace_back()))
      return error;
  }
  return surveys;
}

} // namespace bfly::verify

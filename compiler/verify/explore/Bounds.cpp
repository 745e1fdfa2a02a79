// Bounds from above come from the verifier's facts, and bounds from below from climbing.

#include "verify/explore/Bounds.h"

#include "verify/judge/Prove.h"
#include "verify/machine/Pack.h"
#include "verify/spec/Narrow.h"

using namespace llvm;

namespace bfly::verify {

Expected<Trace> firstTrace(Functions &functions, Functions::Function &function) {
  const Traced &traced = functions.follow(function);
  if (traced.obstacle)
    return createStringError(function.claim.symbol +
                             " cannot be followed: " + traced.obstacle->reason);
  return std::get<Trace>(traced.bodies.front());
}

std::optional<Range> provedRange(const Trace &trace, ArrayRef<Fact> facts) {
  const Width width = trace.graph->width;
  if (any_of(trace.output, [&](NodeId id) { return facts[id].kind < Fact::Constant; }))
    return std::nullopt;
  for (const int64_t base : {width.leastSigned(), int64_t{0}}) {
    Range all{INT64_MAX, INT64_MIN};
    for (const NodeId id : trace.output) {
      const int64_t least = width.readFrom(base, facts[id].lo);
      all = {std::min(all.lo, least), std::max(all.hi, least + facts[id].span)};
    }
    if (all.hi < base + width.count())
      return all;
  }
  return std::nullopt;
}

Range reachedRange(const Trace &trace, const Contract &contract, ArrayRef<Fact> facts,
                   Range proved) {
  constexpr size_t climbsEachWay = 4;
  const Graph &graph = *trace.graph;
  Random random;
  Range reached{INT64_MAX, INT64_MIN};
  for (const bool upwards : {false, true}) {
    SmallVector<std::pair<int64_t, NodeId>> widest;
    for (const NodeId id : trace.output)
      widest.emplace_back(upwards ? -facts[id].range().hi : facts[id].lo, id);
    sort(widest);
    for (const auto &[bound, target] : ArrayRef(widest).take_front(climbsEachWay)) {
      std::vector<std::vector<Word>> inputs;
      for (const std::vector<int64_t> &values :
           climb(graph, contract, facts, target, upwards, random))
        append_range(inputs.emplace_back(),
                     map_range(values, [&](int64_t value) { return graph.width.wrap(value); }));
      const int64_t value = graph.width.readFrom(proved.lo, graph.evaluate(inputs)[target]);
      reached = {std::min(reached.lo, value), std::max(reached.hi, value)};
    }
  }
  return reached;
}

std::optional<std::string> findDoubt(const Trace &trace, const Contract &contract,
                                     Summariser &summariser) {
  Expected<Points> points = choosePoints(contract);
  if (!points)
    return toString(points.takeError());
  Program program = pack(trace, contract).program;
  Random random;
  const std::optional<Obstacle> obstacle =
      prove(program, widenNarrowOutputs(contract), summariser, random, *points);
  if (!obstacle)
    return std::nullopt;
  return obstacle->reason +
         (obstacle->step ? ", at " + trace.quote(program.steps[*obstacle->step].source) : "");
}

} // namespace bfly::verify

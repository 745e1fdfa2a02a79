#include "layout/Layout.h"

#include "layout/Expand.h"
#include "layout/Loops.h"
#include "layout/Passes.h"
#include "layout/Rounds.h"
#include "layout/Scales.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly {

LanePlan::LanePlan(const Program &program, const Kernel &kernel, ShufflePlanner &shuffles,
                   ShufflePlanner &orders)
    : program(program) {
  const Ring &ring = program.ring;
  frame.buffers = buffersOf(kernel, ring);
  auto addBuffer = [&](const Type &type) {
    frame.orders.push_back(orders.orderFor(type));
    scales.push_back(type.scale);
    words.push_back(frame.orders.back());
    if (const unsigned degree = leafDegree(ring, type.basis); type.form == Type::Cache)
      llvm::erase_if(words.back(), [&](unsigned index) { return index % degree == 0; });
  };
  addBuffer(kernel.result);
  for (const Argument &argument : kernel.arguments)
    addBuffer(argument.type);

  const Rounds rounds = findRounds(kernel, program);
  for (auto [buffer, stride] : llvm::zip(frame.buffers, rounds.strides))
    buffer.roundStride = stride;
  const size_t results = kernel.body.size() / rounds.count;
  steps = shuffles.insertShuffles(buildSteps(program, kernel, results, words, frame.stages));
  for (Step &step : steps) {
    const bool accesses = step.kind == Step::Read || step.kind == Step::Write;
    step.rounds = accesses && rounds.strides[step.buffer] != 0 ? rounds.count : 1;
    for (const StepId operand : step.operands)
      step.rounds = std::max(step.rounds, steps[operand].rounds);
  }
  frame.lanes = 1U << steps[0].lanes.size();
}

Network LanePlan::layOut(const LayoutOptions &options) const {
  Dataflow flow{frame, {}, scales};
  expand(steps, program, options, flow);
  assignScales(flow, program, options.productFactor);
  cutIntoWaves(flow, options.blocking.widest);
  return rollIntoLoops(std::move(flow), options.blocking);
}

} // namespace bfly

#include "layout/Layout.h"

#include "layout/Expand.h"
#include "layout/Loops.h"
#include "layout/Passes.h"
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

  steps = shuffles.insertShuffles(buildSteps(program, kernel, words, frame.stages));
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

// The stages of the layout, in order.

#include "layout/Layout.h"

#include "ir/Caches.h"
#include "layout/Expand.h"
#include "layout/Loops.h"
#include "layout/Passes.h"
#include "layout/Rounds.h"
#include "layout/Scales.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/raw_ostream.h"

namespace bfly {

LanePlan::LanePlan(const Program &program, const Kernel &kernel, ShufflePlanner &shuffles,
                   ShufflePlanner &orders, StepOptions options)
    : kernel(kernel), program(program) {
  const Ring &ring = program.ring;
  frame.buffers = buffersOf(kernel, ring);
  for (const auto &[name, type] : kernel.arrays()) {
    frame.orders.push_back(orders.orderFor(type));
    scales.emplace_back(type.residues().scale);
    words.push_back(storedIndices(ring, type, frame.orders.back()));
  }

  const Rounds rounds = findRounds(kernel, program, options.inRounds);
  for (auto [buffer, stride] : llvm::zip(frame.buffers, rounds.strides))
    buffer.roundStride = stride;
  const size_t results = kernel.body.size() / rounds.count;
  steps = buildSteps(program, kernel, results, words, options.summation, frame.stages);
  if (options.keepsTwiddles)
    keepTwiddles(steps);
  steps = shareFactors(steps, rounds.count > 1);
  for (Step &step : steps) {
    const bool accesses = step.kind == Step::Read || step.kind == Step::Write;
    step.rounds = accesses && rounds.strides[step.buffer] != 0 ? rounds.count : 1;
    for (const StepId operand : step.operands)
      step.rounds = std::max(step.rounds, steps[operand].rounds);
  }
  steps = shuffles.insertShuffles(steps);
  frame.lanes = 1U << steps[0].lanes.size();
}

void LanePlan::print(llvm::raw_ostream &os) const {
  static constexpr const char *kinds[] = {
      "read", "monomial", "shift",   "pad",     "fold", "level",   "times",   "reduce", "rescale",
      "add",  "sub",      "product", "inverse", "wrap", "arrange", "shuffle", "write"};
  for (auto [id, step] : llvm::enumerate(steps)) {
    os << "  $" << id << " = " << kinds[step.kind];
    if (step.kind == Step::Level)
      os << " " << step.inTransform->level;
    for (const StepId operand : step.operands)
      os << " $" << operand;
    if (step.words)
      bfly::print(os << " ", {step.buffer, step.offset, {}}, frame.buffers);
    os << ", first vector <";
    llvm::interleave(indicesOf(step.lanes, 0), os, " ");
    os << ">\n";
  }
}

Network LanePlan::layOut(const LayoutOptions &options) const {
  Dataflow flow{frame, program.word, {}, scales};
  expand(steps, program, options, flow);
  assignScales(flow, program, options.productFactor);
  cutIntoPasses(flow, options.blocking.widest);
  return rollIntoLoops(std::move(flow), options.blocking);
}

} // namespace bfly

// Which registers each step reads, and the removal of steps that nothing needs.

#include "verify/machine/Program.h"

namespace bfly::verify {

llvm::SmallVector<uint32_t, 4> Program::operandsOf(const Step &step) const {
  if (llvm::is_contained({Step::Compute, Step::AddDoubles, Step::MultiplyPairs, Step::Shuffle},
                         step.kind))
    return {step.x, step.y};
  if (step.kind == Step::Store)
    return {step.y};
  if (llvm::is_contained({Step::Reveal, Step::RequireZero, Step::SpreadPoison, Step::ReturnIsZero},
                         step.kind))
    return {step.x};
  llvm::SmallVector<uint32_t, 4> operands;
  if (step.kind == Step::Gather)
    for (const Origin origin : llvm::ArrayRef(origins).slice(step.mask, step.lanes))
      operands.push_back(origin.vector);
  if (step.kind == Step::Sum)
    for (const Addend term : sums[step.sum])
      operands.push_back(term.vector);
  return operands;
}

unsigned Program::lanes() const {
  unsigned most = 1;
  for (const Step &step : steps)
    if (step.kind == Step::Load)
      most = std::max(most, step.lanes);
  return most;
}

std::vector<unsigned> Program::countUses() const {
  std::vector<unsigned> uses(vectors.size());
  for (const Step &step : steps)
    for (const uint32_t operand : operandsOf(step))
      ++uses[operand];
  for (const Edge &edge : edges)
    for (const Move &move : edge.vectors)
      ++uses[move.from];
  return uses;
}

size_t Program::mostAlive() const {
  if (!isStraight())
    return steps.size();
  std::vector<unsigned> uses = countUses();
  size_t alive = 0, most = 0;
  for (const Step &step : steps) {
    most = std::max(most, alive += step.kind == Step::Store ? 0 : 1);
    for (const uint32_t operand : operandsOf(step))
      if (--uses[operand] == 0 && vectors[operand].words.empty())
        --alive;
  }
  return most;
}

void Program::prune() {
  std::vector<unsigned> uses = countUses();
  auto isDead = [&](const Step &step) {
    return llvm::is_contained({Step::Compute, Step::AddDoubles, Step::Shuffle, Step::SpreadPoison},
                              step.kind) &&
           uses[step.result] == 0;
  };
  for (const Step &step : llvm::reverse(steps))
    if (isDead(step))
      for (const uint32_t operand : operandsOf(step))
        --uses[operand];

  std::vector<Step> live;
  std::vector<uint32_t> positions;
  for (const Step &step : steps) {
    positions.push_back(live.size());
    if (!isDead(step))
      live.push_back(step);
  }
  steps = std::move(live);
  for (Edge &edge : edges)
    edge.target = positions[edge.target];
  for (auto [initial, count] : llvm::zip_equal(vectors, uses))
    if (count == 0)
      initial.words.clear();
}

} // namespace bfly::verify

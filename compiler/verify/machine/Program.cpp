// Which registers each step reads, and the removal of steps that nothing needs.

#include "verify/machine/Program.h"

namespace bfly::verify {
namespace {

/// The vector registers that a step reads. Sums are made after every use of this.
llvm::SmallVector<uint32_t, 2> operandsOf(const Step &step) {
  if (llvm::is_contained({Step::Compute, Step::AddDoubles, Step::MultiplyPairs, Step::Shuffle},
                         step.kind))
    return {step.x, step.y};
  if (step.kind == Step::Store)
    return {step.y};
  if (llvm::is_contained({Step::Reveal, Step::RequireZero, Step::SpreadPoison, Step::ReturnIsZero},
                         step.kind))
    return {step.x};
  return {};
}

} // namespace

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

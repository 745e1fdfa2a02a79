// The stages that take one phase from a kernel to a placed network: steps, layout and placement.

#pragma once

#include "excess/place/Place.h"
#include "plan/Choices.h"
#include "plan/Routes.h"
#include "target/Core.h"

namespace bfly {

struct PlanOptions {
  enum Goal { Speed, Size };

  const Target *target = nullptr;
  /// The target whose private orders to use, which is another in a dispatching build.
  const Target *orderTarget = nullptr;
  const Cpu *cpu = nullptr;
  Goal goal = Speed;
  /// Works on one word at a time, keeps the butterflies as written, and minimises the number of
  /// reductions. The target then only says what routines there are, and what they cost.
  bool perCoefficient = false;
  /// Takes the first strategy and a greedy placement, which is enough to count instructions by.
  bool quick = false;
  Patience patience = {};

  /// Null for one word at a time.
  const Target *vectorsOf(const Target *wanted) const { return perCoefficient ? nullptr : wanted; }
};

/// Keeps what it has made, so that following a strategy repeats no layout that the search made.
class Stages {
public:
  Stages(const Route::Phase &phase, Moduli &moduli, const PlanOptions &options)
      : phase(phase), options(options), moduli(moduli) {}

  Choices feasible(const Choices &choices) const;
  const LanePlan &planSteps(const Choices &choices);
  /// The first network is for the cheapest product.
  llvm::Expected<Networks> layOut(const Choices &choices);
  llvm::Expected<Placed> place(const Networks &networks, const Choices &choices, Effort effort);

  /// Frees the networks of any other choices.
  void keepOnly(const Choices &choices);

  Modulus &modulus() const { return moduli[phase.modulus]; }

  const Route::Phase &phase;
  const PlanOptions options;

private:
  Moduli &moduli;
  /// By the choices that change the kernel itself.
  std::map<std::array<unsigned, 5>, LanePlan> steps;
  std::map<Choices, Networks> networks;
};

} // namespace bfly

// Looks for a real input that breaks a contract, once a proof has failed. No proof rests on this.

#pragma once

#include "verify/judge/Verdict.h"
#include "verify/machine/Program.h"
#include "verify/routine/Cone.h"
#include "verify/spec/Points.h"

namespace bfly::verify {

struct Counterexample {
  /// Which kind of input gives which wrong result.
  std::string reason;
  Inputs inputs;
};

/// It asks for suspects if extreme and random inputs break nothing. Only their words that are free
/// count: companions and caches are made to fit those.
std::optional<Counterexample>
findCounterexample(const Program &program, const Contract &contract, Summariser &summariser,
                   Random &random, llvm::function_ref<std::vector<Inputs>()> suspects = {});

} // namespace bfly::verify

// Looks for inputs that take a sum in machine code as far as it goes. No proof rests on this.

#pragma once

#include "verify/judge/Refute.h"
#include "verify/machine/Graph.h"
#include "verify/machine/Vector.h"

namespace bfly::verify {

/// What the verifier knows of each node, for inputs in the contract's ranges. It knows nothing of
/// those that the result does not need. It also gives each congruent node a hash of its value mod
/// q.
std::vector<Fact> deriveFacts(const Trace &trace, const Contract &contract, Summariser &summariser,
                              std::vector<uint64_t> *hashes = nullptr);

/// An input on which the node is high, or low. A sum counts as it would be if it did not wrap.
Inputs climb(const Graph &graph, const Contract &contract, llvm::ArrayRef<Fact> facts,
             NodeId target, bool upwards, Random &random);

/// Inputs that are likely to break the contract, if it does not hold.
std::vector<Inputs> suspectInputs(const Trace &trace, const Contract &contract,
                                  Summariser &summariser, Random &random);

} // namespace bfly::verify

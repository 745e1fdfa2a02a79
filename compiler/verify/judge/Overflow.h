// Looks for inputs that take a sum in machine code as far as it goes. No proof rests on this.

#pragma once

#include "verify/judge/Prove.h"
#include "verify/judge/Refute.h"

namespace bfly::verify {

/// An input on which the node is high, or low. A sum counts as it would be if it did not wrap.
Inputs climb(const Graph &graph, const Contract &contract, llvm::ArrayRef<Fact> facts,
             NodeId target, bool upwards, Random &random);

/// Inputs that are likely to break the contract, if it does not hold.
std::vector<Inputs> suspectInputs(const Trace &trace, const Contract &contract,
                                  Summariser &summariser, Random &random);

} // namespace bfly::verify

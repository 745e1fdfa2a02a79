// Compares what a program computes with what its contract says.

#pragma once

#include "verify/machine/Findings.h"
#include "verify/machine/Graph.h"
#include "verify/machine/Machine.h"
#include "verify/routine/Cone.h"
#include "verify/spec/Contract.h"
#include "verify/spec/Points.h"

namespace bfly::verify {

/// Gives nothing if the contract is proved. The summariser is for its field.
std::optional<Obstacle> prove(const Program &program, const Contract &contract,
                              Summariser &summariser, Random &random, Points points);

/// Whether the program can be judged at exact points. Its sums of double words could not: each
/// brings in a variable of its own.
bool admitsExactProof(const Program &program, Points points);

/// What the verifier knows of each node, for inputs in the contract's ranges. The contract needs a
/// function only if the expected values are asked for.
Findings examine(const Trace &trace, const Contract &contract, Summariser &summariser,
                 bool withExpected = false);

} // namespace bfly::verify

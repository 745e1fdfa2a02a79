// Compares what a program computes with what its contract says.

#pragma once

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

/// Runs the program for its ranges alone, and shows each vector to the observer.
void observeRanges(const Program &program, const Contract &contract, Summariser &summariser,
                   Random &random, Observer observe);

} // namespace bfly::verify

// What a contract says the output is, computed from its definitions alone.

#pragma once

#include "verify/Contract.h"

#include "llvm/ADT/ArrayRef.h"

namespace bfly::verify {

/// The n words of an argument mod q at several points: all of word 0, then all of word 1, ...
using Samples = std::vector<Residue>;

/// The output's words at the points where the inputs' words are given.
Samples defineOutput(const Contract &contract, llvm::ArrayRef<Samples> inputs);

} // namespace bfly::verify

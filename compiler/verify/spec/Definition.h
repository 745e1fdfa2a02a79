// What a contract says the output is, computed from its definitions alone.

#pragma once

#include "verify/spec/Contract.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace bfly::verify {

/// Given the norm of one leaf at each point, gives its inverse there, or 0 for 0.
using Inverter = llvm::function_ref<Samples(const Samples &)>;

// An argument's samples are those of its polynomials in turn, without the companions. Those of a
// compressed word are those of its residue.

/// The words of the outputs, in turn, at the points where the inputs' words are given. Only a
/// function with an inverse needs an inverter.
Samples defineOutput(const Contract &contract, llvm::ArrayRef<Samples> inputs,
                     Inverter invert = {});

/// The words of an input that is a cache, given those of the input that it caches.
Samples defineCache(const Contract &contract, const Argument &cache, const Samples &cached);

} // namespace bfly::verify

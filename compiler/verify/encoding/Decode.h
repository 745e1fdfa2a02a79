// Reduces a claim about bytes and rounded words to one about congruent words.

#pragma once

#include "verify/encoding/Edge.h"

namespace bfly::verify {

/// What is proved of each node of a trace whose inputs are plain.
using Examiner = llvm::function_ref<Findings(const Trace &, const Contract &)>;

/// The result has no encoding. If its trace keeps its contract, so does the given one.
llvm::Expected<Decoded> decode(const Trace &trace, const Contract &contract, Examiner examine);

} // namespace bfly::verify

// How large the results of a trace can be.

#pragma once

#include "verify/code/Functions.h"
#include "verify/judge/Overflow.h"

namespace bfly::verify {

/// The trace of a function's first path. It is followed into everything that it calls, unless the
/// carried claims were added.
llvm::Expected<Trace> firstTrace(Functions &functions, Functions::Function &function);

/// The least range that the output is known to lie in. None if a word has no proved value, or if
/// they do not all fit one C type.
std::optional<Range> provedRange(const Trace &trace, llvm::ArrayRef<Fact> facts);

/// The least and the greatest output word that a search finds real inputs for.
Range reachedRange(const Trace &trace, const Contract &contract, llvm::ArrayRef<Fact> facts,
                   Range proved);

/// Why the trace is not proved to keep the contract, if it is not.
std::optional<std::string> findDoubt(const Trace &trace, const Contract &contract,
                                     Summariser &summariser);

} // namespace bfly::verify

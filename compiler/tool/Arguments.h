// The words that a kernel is called with: checked against its contract, or derived from it.

#pragma once

#include "ir/Plan.h"
#include "tool/Integers.h"

namespace bfly {

/// Reads one argument, and checks its count and its range. Companions may be left out.
llvm::Expected<std::vector<Number>> readArgument(llvm::StringRef text, const Program &program,
                                                 const Argument &argument);

/// Takes a list for each argument, which for a cache may be empty. Derives the companions and
/// caches that are left out, and checks those that are given.
llvm::Expected<Inputs> completeArguments(const Program &program, const Plan &plan,
                                         llvm::ArrayRef<std::vector<Number>> given);

} // namespace bfly

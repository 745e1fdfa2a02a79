// Picks among a build's variants at run time. The processor is asked once, and one word keeps the
// answer. Threads that race to fill it all write the same value.

#pragma once

#include "output/Build.h"

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace bfly {

/// Builds a function that returns the number, from 1, of the first variant that can run.
llvm::Function *buildChooser(llvm::Module &module, const Build &build);

/// Builds the kernel's exported function, which passes its arguments to the chosen variant.
llvm::Function *buildDispatcher(const Plan &plan, llvm::Function &chooser,
                                llvm::ArrayRef<llvm::Function *> variants);

} // namespace bfly

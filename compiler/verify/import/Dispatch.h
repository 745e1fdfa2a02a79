// A dispatcher picks one of several kernels that have its own contract. The choice may depend on
// the CPU and on a global word that caches it, and never on an argument. Whether the CPU can run
// the chosen kernel is not proved.

#pragma once

#include "verify/machine/Kernel.h"

namespace llvm {
class Function;
} // namespace llvm

namespace bfly::verify {

/// Checks that a function only chooses: it takes no argument, calls no function, ends, and gives
/// a defined integer.
llvm::Error admitChooser(const llvm::Function &function);

/// Whether the kernel calls one with the same contract.
bool isDispatcher(const llvm::Function &kernel);

/// Whether the kernel calls one such kernel, wipes what that left behind, and chooses nothing.
bool onlyWipes(const llvm::Function &kernel);

/// Checks that each path chooses, calls one such kernel on the same arguments, perhaps wipes, and
/// returns what that kernel did. Gives those kernels. Every function without a contract must be an
/// admitted chooser.
llvm::Expected<std::vector<const llvm::Function *>> importDispatcher(const llvm::Function &kernel,
                                                                     const Contract &contract);

/// A kernel with a C signature of its own only calls a plain one, which this gives.
llvm::Expected<const llvm::Function *> importAdapter(const llvm::Function &adapter,
                                                     const Kernel &kernel);

} // namespace bfly::verify

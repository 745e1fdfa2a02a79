// The parts of the IR outside its functions. Each can change what a compiler makes of them, or run
// code of its own, so only what is listed is admitted.

#pragma once

#include "llvm/Support/Error.h"

namespace llvm {
class Module;
} // namespace llvm

namespace bfly::verify {

/// Checks the named metadata, the module flags and the globals, and that every function is a
/// kernel or is called by one.
llvm::Error admitModule(const llvm::Module &module);

/// Checks the triple and the data layout.
llvm::Error admitTarget(const llvm::Module &module);

/// The number that the named metadata holds, if it holds just one.
std::optional<uint64_t> versionOf(const llvm::Module &module, llvm::StringRef name);
bool hasKnownFormat(const llvm::Module &module);

} // namespace bfly::verify

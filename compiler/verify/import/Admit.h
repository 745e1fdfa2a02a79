// The parts of the IR around the instructions. Attributes, metadata and linkage can all license
// a compiler to change what code does, so only those listed as harmless are admitted.

#pragma once

#include "verify/machine/Program.h"
#include "verify/spec/Contract.h"

#include "llvm/Support/Error.h"

namespace llvm {
class Argument;
class Function;
class GlobalVariable;
class Instruction;
} // namespace llvm

namespace bfly::verify {

/// Checks the module's target, and the kernel's signature, linkage, attributes and metadata.
llvm::Error admitKernel(const llvm::Function &kernel, const Contract &contract);

/// The part of that check which does not depend on a contract.
llvm::Error admitFunction(const llvm::Function &function);

/// The memory behind an argument of an admitted kernel.
llvm::Expected<Region> admitArgument(const llvm::Argument &argument, const Contract &contract);

/// Checks that a global holds its initializer for good.
llvm::Error admitTable(const llvm::GlobalVariable &table);

/// Checks an instruction's metadata, fast-math flags and call attributes.
llvm::Error admitInstruction(const llvm::Instruction &instruction);

/// An instruction as a short quotation.
std::string quote(const llvm::Instruction &instruction);

} // namespace bfly::verify

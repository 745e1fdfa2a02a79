// Every instruction set that the verifier knows, taken together.

#pragma once

#include "verify/isa/Isa.h"

#include "llvm/ADT/ArrayRef.h"

namespace llvm {
class Instruction;
} // namespace llvm

namespace bfly::verify {

llvm::ArrayRef<const Isa *> isas();

/// Whether some instruction set has the word in the given list.
bool someIsaLists(std::vector<llvm::StringRef> Isa::*list, llvm::StringRef word);

/// Whether the instruction is a call for which the given test of some instruction set holds.
bool someIsaSays(bool (*Isa::*test)(const llvm::CallInst &), const llvm::Instruction &instruction);

} // namespace bfly::verify

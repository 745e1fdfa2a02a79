// Writes one arithmetic instruction as LLVM IR.

#pragma once

#include "target/Instructions.h"

namespace bfly {

/// `distance` is for a row with a shift.
llvm::Value *buildOperation(llvm::IRBuilderBase &builder, const InstructionRow &row,
                            llvm::ArrayRef<llvm::Value *> operands, unsigned distance);

} // namespace bfly

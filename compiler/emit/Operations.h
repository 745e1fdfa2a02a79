// Word operations as LLVM IR.

#pragma once

#include "target/Target.h"

namespace llvm {
class IRBuilderBase;
class Value;
} // namespace llvm

namespace bfly {

/// A shift takes `distance` in place of `b`.
llvm::Value *buildOperation(llvm::IRBuilderBase &builder, WordOp op, llvm::Value *a, llvm::Value *b,
                            unsigned distance, const Target &target);

/// The 64-bit products of the even lanes of two vectors of 32-bit words.
llvm::Value *buildEvenProducts(llvm::IRBuilderBase &builder, bool isSigned, llvm::Value *a,
                               llvm::Value *b);

} // namespace bfly

// Builds the IR by which a dispatching build asks the processor which targets it can run.

#pragma once

#include "target/Target.h"

namespace bfly::x86 {

/// As `Platform::buildChoice`.
llvm::Value *buildChoice(llvm::IRBuilderBase &builder, llvm::ArrayRef<const Target *> targets);

} // namespace bfly::x86

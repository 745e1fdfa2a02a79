// The C header: prototypes, contracts and private orders.

#pragma once

#include "output/llvm/Module.h"

namespace bfly {

std::string emitHeader(const Build &build, const MachineCode *machineCode);

} // namespace bfly

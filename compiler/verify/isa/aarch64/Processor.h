// AArch64 for the tracer.

#pragma once

#include "verify/trace/Processor.h"

namespace bfly::verify::aarch64 {

/// Makes LLVM's assembler and disassembler known.
void initialise();

std::unique_ptr<Processor> makeProcessor(const Image &image);

struct Instruction;

/// The name of an instruction's model, such as "add" or "add on vectors", and those of all models.
std::string modelOf(const Instruction &instruction);
std::vector<std::string> modelNames();

} // namespace bfly::verify::aarch64

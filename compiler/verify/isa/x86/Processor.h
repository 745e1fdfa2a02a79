// x86-64 for the tracer.

#pragma once

#include "verify/trace/Processor.h"

namespace bfly::verify::x86 {

/// Makes LLVM's assembler and disassembler known.
void initialise();

std::unique_ptr<Processor> makeProcessor(const Image &image);

/// Of every instruction that has a model, without the v of the newer encodings.
std::vector<std::string> modelledMnemonics();

} // namespace bfly::verify::x86

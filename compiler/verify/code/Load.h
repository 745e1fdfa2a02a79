// Takes files of machine code, in any form, to one image and the processor that runs it.

#pragma once

#include "verify/trace/Processor.h"

namespace bfly::verify {

/// The processor refers to the image, so this stays in one place.
struct Code {
  Image image;
  std::unique_ptr<Processor> processor;
};

/// Each file is an ELF object, an archive, or assembly.
llvm::Expected<std::unique_ptr<Code>> loadCode(llvm::ArrayRef<llvm::MemoryBufferRef> files);

} // namespace bfly::verify

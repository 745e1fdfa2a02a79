// The instructions that read a vector of words from a packed array.

#pragma once

#include "codegen/select/Emitter.h"

namespace bfly {

/// The same access in bytes, moved to the byte `first` in the first iteration.
Access inBytes(const Access &access, const Packing &packing, int64_t first);

/// Gives each word shifted left by `shift`.
unsigned unpackVector(Emitter &emit, const Packing &packing, const Access &access, unsigned shift);

/// One block of the vector at an access.
struct LoadedBlock {
  Access vector;
  unsigned block = 0;
};

/// Whether the words of a block span one load, and those of a vector more than one.
bool canUnpackBlocks(const Emitter &emit, const Packing &packing);
/// As `unpackVector`, for a vector of two blocks from different places.
unsigned unpackBlocks(Emitter &emit, const Packing &packing, llvm::ArrayRef<LoadedBlock> halves,
                      unsigned shift);

} // namespace bfly

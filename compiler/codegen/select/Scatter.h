// The shuffles and the stores that take bytes from vectors to their places in a packed array. None
// touches a byte before the first or after the last.

#pragma once

#include "codegen/select/Emitter.h"

namespace bfly {

/// One byte of a vector.
struct Piece {
  unsigned value = 0;
  int byte = 0;
};

/// For each byte of something, the pieces whose bitwise or it is.
using Pieces = std::vector<llvm::SmallVector<Piece, 2>>;

/// Neighbouring bytes of a vector, and where they go.
struct ByteRun {
  unsigned skipped = 0;
  /// From the destination.
  size_t first = 0;
  unsigned bytes = 0;
};

// Each destination is an access in bytes.

/// Gives the one store.
unsigned storeBytes(Emitter &emit, const Access &destination, unsigned value, ByteRun run);

/// Fills one vector after another. If the pieces are all in one block of their vectors, `block`
/// says which, and they are numbered within it.
void storeInRows(Emitter &emit, const Access &destination, Pieces bytes,
                 std::optional<unsigned> block);

/// For pieces that are in their blocks already: each block of some vectors in turn has those of the
/// next `size` bytes.
void storeByBlocks(Emitter &emit, const Access &destination, Pieces bytes, unsigned size);

} // namespace bfly

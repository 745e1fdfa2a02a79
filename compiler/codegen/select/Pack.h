// The instructions that write a group of vectors to a packed array.

#pragma once

#include "codegen/select/Emitter.h"

namespace bfly {

/// Neighbouring words, each of which fits its bits. Lanes past the end of the polynomial may hold
/// anything.
struct PackedGroup {
  llvm::SmallVector<unsigned, 8> vectors;
  /// Set if the words are in just this block of each vector.
  std::optional<unsigned> block = {};
};

/// The first word is that of the access. It stores no byte but the group's.
void packGroup(Emitter &emit, const Packing &packing, const Access &access,
               const PackedGroup &group);

} // namespace bfly

// One level of a transform: its twiddles, and that a butterfly does what the level needs.
//
// A butterfly either splits a block or joins one. With a twiddle of 1 the two do the same, so
// either serves in either direction, if the powers of the twiddle are left owing. That is twisting.

#pragma once

#include "ir/Program.h"

namespace bfly {

/// Fails, with an input that shows it, unless the butterfly is right as written or when twisted.
llvm::Expected<TransformStep> makeLevel(const Program &program, const Transform &transform,
                                        unsigned level, unsigned butterfly, llvm::SMLoc loc);

/// Gives a transform its levels, each with the prelude's first butterfly that is right for it.
void addStandardLevels(const Program &program, Transform &transform, bool twisted, llvm::SMLoc loc);

} // namespace bfly

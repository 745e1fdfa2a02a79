// The choices that make a schedule: where the search starts, and how it moves.

#pragma once

#include "codegen/schedule/Interleave.h"

#include <random>

namespace bfly {

struct Recipe {
  /// Which of the two tilers it is for.
  bool descending = false;
  Tiling tiling;
  /// For each layer.
  std::vector<Pace> paces;
  /// The registers that are kept for constants.
  unsigned reserved = 0;
};

std::vector<Recipe> plainRecipes(const Tiler &tiler, unsigned registers, const Core &core);

/// Makes one random change.
Recipe mutate(Recipe recipe, unsigned registers, const Core &core, std::mt19937_64 &random);

} // namespace bfly

// Chooses a kernel's routines and places its reductions.

#pragma once

#include "excess/place/Request.h"

namespace bfly {

struct Placed {
  /// Its reductions have no ids or reasons yet.
  PlacedKernel kernel;
  /// The settled analysis that it came from, for further questions.
  std::unique_ptr<Ranges> ranges;
};

/// Keeps the reductions that the program writes, and adds what else is needed. It does so even for
/// a kernel that is placed by hand.
llvm::Expected<Placed> placeKernel(const PlaceRequest &request);

} // namespace bfly

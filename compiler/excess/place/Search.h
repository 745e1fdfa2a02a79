// Looks for the cheapest sound placement.
//
// The greedy rule reduces at the last moment, and so misses that one early reduction may save two
// later. The search tears out a neighbourhood, seeds a reduction somewhere near, lets the greedy
// rule mend the rest, and keeps the result unless it is dearer. Its budget is counted in work and
// its choices are seeded, so the same program always gets the same placement.

#pragma once

#include "excess/place/Chains.h"

namespace bfly {

/// Where a sweep got stuck, and on what.
struct Failure {
  NodeId node = 0;
  std::string reason;
};

/// Makes the placement sound by the best of a few greedy sweeps, or says why they failed.
std::optional<Failure> placeGreedily(Ranges &ranges, Chains &chains);

/// Makes the placement sound by taking every value into 0..q-1, and then mending what is left.
std::optional<Failure> placePlainly(Ranges &ranges, Chains &chains);

/// Whether one greedy sweep makes the placement sound, and spends less than `allowance`.
bool sweepsWithin(Ranges &ranges, Chains &chains, int64_t allowance);

/// Lowers the cost of a sound placement, and leaves it irredundant.
void improve(Ranges &ranges, Chains &chains);

/// For a network of few nodes, as rolled loops have: starts the greedy rule afresh from each chain
/// at each site, and keeps the cheapest result. That can trade two reductions far apart for one.
/// An irredundant placement stays so.
void restartFromEachSite(Ranges &ranges, Chains &chains);

/// Removes and cheapens the compiler's reductions, one at a time, until none can be.
void prune(Ranges &ranges, Chains &chains);

/// Keeps a change of one chain if the placement stays sound.
bool tryChain(Ranges &ranges, NodeId id, const Chain &chain);

/// Goes back to a sound placement, and gives up every mark.
void restore(Ranges &ranges, llvm::ArrayRef<Chain> chains);

/// The chain less one link.
Chain without(Chain chain, unsigned link);

} // namespace bfly

// Turns a few chosen words into whole inputs that meet a kernel's contract.

#pragma once

#include "excess/explain/Analysed.h"

#include <random>

namespace bfly {

/// For each argument, the words that are chosen. Those of a compressed argument are residues.
using Draft = std::vector<std::vector<std::optional<int64_t>>>;

/// With no word chosen.
Draft emptyDraft(const Analysed &analysed);

/// From a draft for the arguments of a phase, one for those of the kernel. What was chosen for a
/// value that an earlier phase computes is lost, unless that phase only converts one argument.
Draft forKernel(const Analysed &analysed, unsigned phase, const Draft &draft);

/// The word of a range that is congruent to `value`, and nearest to it.
std::optional<int64_t> nearestIn(Interval range, int64_t value, int64_t modulus);

/// The words that the arithmetic gets. Those that are not chosen are random, and often at an end of
/// their range. A chosen one gives way where a cache or compression does not allow it.
Inputs complete(const Analysed &analysed, Draft draft, std::mt19937 &random);

/// The arrays that a caller passes, for the arithmetic to get those words.
Inputs encode(const Analysed &analysed, Inputs words);

} // namespace bfly

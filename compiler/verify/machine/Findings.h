// What a run of the verifier's domain learns about the nodes of a trace.

#pragma once

#include "verify/machine/Vector.h"
#include "verify/spec/Points.h"

#include "llvm/ADT/Hashing.h"

namespace bfly::verify {

struct Findings {
  /// For each node. Nothing is known of those that the result does not need.
  std::vector<Fact> facts;
  /// For each congruent node, the hash of its values mod q at `pointGranule` random points.
  std::vector<uint64_t> hashes;
  /// The values that the contract gives each residue of the outputs, at the same points.
  Samples expected;

  static uint64_t hashOf(llvm::ArrayRef<Residue> values) { return llvm::hash_value(values); }
};

} // namespace bfly::verify

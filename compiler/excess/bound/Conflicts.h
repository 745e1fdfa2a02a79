// Finds conflicts, such as "one of these three wires must have a reducer, or this sum overflows".

#pragma once

#include "excess/bound/Relaxation.h"

#include <random>

namespace bfly {

/// Met by a placement that has this wire on this rung or above.
struct Demand {
  WireId wire = 0;
  Rung rung = 0;

  friend auto operator<=>(Demand, Demand) = default;
};

/// Every sound placement meets so many of the demands.
struct Conflict {
  /// In order. One that is listed twice counts twice.
  std::vector<Demand> demands;
  unsigned needed = 1;

  friend auto operator<=>(const Conflict &, const Conflict &) = default;
};

class ConflictFinder {
public:
  /// How much of a demand a solution meets, from 0 to 1.
  using Support = llvm::function_ref<double(Demand)>;

  explicit ConflictFinder(Relaxation &relaxation);

  /// Conflicts that these rungs, one for each wire, do not meet. It prefers demands with little
  /// support. It finds none only if the relaxation has no fault, or its clock reaches `deadline`.
  std::vector<Conflict> find(llvm::ArrayRef<Rung> rungs, Support support, uint64_t deadline);

private:
  class Cone;

  Relaxation &relaxation;
  std::mt19937 random;
  /// For each cell, its position in the cone that is being examined, or -1.
  std::vector<int> positions;
};

} // namespace bfly

// Rough costs of whole steps, from a target's rows. They rank routes and primes before any is laid
// out, so they only have to keep the good candidates among the few that are then judged properly.

#pragma once

#include "ir/Program.h"
#include "target/Target.h"

namespace bfly {

/// Each is a cost for one vector, in the units of `Unit::cost`.
struct Rates {
  /// With `perCoefficient`, there is one lane, and kernels stay as they are written if they can.
  Rates(const Target &target, WordType word, bool perCoefficient = false);

  /// One level of a transform.
  double level(unsigned radix) const;
  /// Reading a vector, reducing it and writing it back.
  double pass() const { return multiply + 2 * sum; }

  WordType word;
  bool perCoefficient;
  unsigned lanes;
  /// Loads and stores count as sums.
  double sum;
  double shuffle;
  /// A product mod q by a constant.
  double multiply;
};

/// How much work there is in a kernel.
struct Workload {
  Rates rates;
  unsigned transforms = 0;
  unsigned products = 0;
};

/// The cost of the work in a ring that is split by so many levels. `n` is the length before any
/// padding.
double guessCost(const Ring &ring, unsigned levels, unsigned n, const Workload &workload);

} // namespace bfly

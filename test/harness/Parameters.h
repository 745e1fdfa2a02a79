// A parameter set, as the options of `bfly new` and as the contracts that those options promise.

#ifndef BFLY_TEST_HARNESS_PARAMETERS_H
#define BFLY_TEST_HARNESS_PARAMETERS_H

#include "harness/Contract.h"
#include "harness/Process.h"

#include <optional>

namespace harness {

/// An empty field is an option left out, so the documented default is under test too.
struct Parameters {
  std::string name = "ring";
  Ring ring{};
  std::optional<int> levels{};
  std::optional<int> root{};
  std::optional<Range> input{};
  std::optional<Range> secondInput{};
  std::optional<Range> output{};
  std::optional<Range> nttInput{};
  std::optional<Range> nttOutput{};
  bool anyOrder = false;
  int bits = 16;

  Command options() const;

  /// For ntt, intt, basemul and polymul, or for polymul alone. A private order is left empty.
  std::vector<Contract> contracts() const;
  bool hasTransforms() const { return ring.kind != Prime && oracle::isPrime(ring.q); }
};

} // namespace harness

#endif

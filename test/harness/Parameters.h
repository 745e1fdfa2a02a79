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

  Command options() const;

  /// For ntt, intt, basemul and polymul. `order` is that of the transformed values.
  std::vector<Contract> contracts(const Values &order) const;
};

} // namespace harness

#endif

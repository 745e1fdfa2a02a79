// Compares what a program computes with what its contract says.

#pragma once

#include "verify/Cone.h"
#include "verify/Contract.h"
#include "verify/Machine.h"

#include <random>

namespace bfly::verify {

struct Judgement {
  /// If there is none, the contract is proved.
  std::optional<Obstacle> obstacle;
  /// An input that breaks the contract, in words, if one was found.
  std::string counterexample;
  /// A wrong congruence passes all the points with a chance below 2^-errorBits.
  unsigned points = 0;
  unsigned errorBits = 0;
};

/// The summariser is for the contract's field. Whoever wrote the program must not have known what
/// `random` will give.
Judgement judge(const Program &program, const Contract &contract, Summariser &summariser,
                std::mt19937_64 &random);

} // namespace bfly::verify

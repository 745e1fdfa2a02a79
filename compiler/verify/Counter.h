// The model of operations on counters and addresses.

#pragma once

#include "verify/Program.h"

namespace bfly::verify {

/// The result of a Count or Offset step. There is none if it is poison, or depends on where the
/// regions lie in memory.
std::optional<Scalar> evaluate(const Step &step, Scalar x, Scalar y, const Program &program);

} // namespace bfly::verify

// The model of operations on counters and addresses.

#pragma once

#include "verify/machine/Program.h"

namespace bfly::verify {

/// The result of a Count or Offset step. There is none if it is poison, or depends on where the
/// regions lie in memory.
std::optional<Scalar> evaluate(const Step &step, Scalar x, Scalar y, const Program &program);

/// Whether the counters alone show that a run takes more steps than the budget. That costs little
/// beside a run on words, and no proof rests on it.
bool overruns(const Program &program, uint64_t budget);

} // namespace bfly::verify

// Which choices are worth trying for a kernel.

#pragma once

#include "plan/Choices.h"

namespace bfly {

/// One of the choices, and another value that is worth trying for it.
struct Knob {
  unsigned Choices::*field;
  unsigned value;
};

/// The choices that can change a kernel's code, in the order to try them.
std::vector<Knob> knobsFor(const Kernel &kernel, Modulus &modulus, const Target &target,
                           bool forSize);

} // namespace bfly

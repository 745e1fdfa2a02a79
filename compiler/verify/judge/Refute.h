// Looks for a real input that breaks a contract, once a proof has failed. No proof rests on this.

#pragma once

#include "verify/machine/Program.h"
#include "verify/routine/Cone.h"
#include "verify/spec/Points.h"

namespace bfly::verify {

/// Says in words which input gives which wrong result, or nothing.
std::string findCounterexample(const Program &program, const Contract &contract,
                               Summariser &summariser, Random &random);

} // namespace bfly::verify

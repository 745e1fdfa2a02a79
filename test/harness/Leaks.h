// Ways in which machine code lets its time depend on its data.

#ifndef BFLY_TEST_HARNESS_LEAKS_H
#define BFLY_TEST_HARNESS_LEAKS_H

#include "harness/Contract.h"
#include "harness/Process.h"

namespace harness {

bool divides(const std::string &file);

constexpr int Leaks = 99;

/// Calls each symbol of each shared object. The status is `Leaks` if a branch or an address depends
/// on an input.
Outcome runOnSecrets(Command libraries, const Command &symbols);

/// Either fault, in those kernels of any of the shared objects; empty if there is none.
std::string findLeak(const Command &libraries, const std::vector<Contract> &contracts);

} // namespace harness

#endif

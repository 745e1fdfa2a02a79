// A second reading of a program, from docs/language.md alone. It takes in the ring, the types and
// the kernels' expressions, and passes over all that says how they are computed. So a mistake in
// the compiler's front end shows as a wrong result, which the verifier could not see.

#ifndef BFLY_TEST_HARNESS_READER_H
#define BFLY_TEST_HARNESS_READER_H

#include "harness/Contract.h"

namespace harness {

/// One for each kernel, in the program's order. Private orders are left empty.
/// Each definition is as for `-D`.
std::vector<Contract> readContracts(const std::string &program,
                                    const std::vector<std::string> &definitions = {});

} // namespace harness

#endif

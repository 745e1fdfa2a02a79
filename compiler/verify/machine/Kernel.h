// A function with a contract, in the form that every importer gives and the judge takes.

#pragma once

#include "verify/machine/Program.h"
#include "verify/spec/Contract.h"

#include "llvm/Support/Error.h"

#include <variant>

namespace bfly::verify {

struct Kernel;

struct Call {
  const Kernel *callee = nullptr;
  /// The buffer of the output, then that of each input.
  std::vector<unsigned> buffers;
  /// False if the callee's own proof shows that it never reads its output.
  bool mayReadOutput = true;
};

/// The body of a kernel that is made of phases: buffers on the stack, and calls on them.
struct Calls {
  /// The output, then the inputs in order, then the stack.
  std::vector<Region> buffers;
  std::vector<Call> calls;
};

/// The body of a kernel whose every path runs one other kernel with the same contract, on the same
/// arguments, and returns its result.
struct Dispatcher {
  std::vector<const Kernel *> variants;
  /// False if it has one path, and only wipes after the call.
  bool chooses = true;
};

using Body = std::variant<Program, Calls, Dispatcher>;

struct Kernel {
  std::string name;
  Contract contract;
  bool isExported = false;
  /// Fails if the code holds anything that the importer does not know.
  std::function<llvm::Expected<Body>()> import;
};

} // namespace bfly::verify

// A function with a contract, in the form that every importer gives and the judge takes.

#pragma once

#include "verify/machine/Graph.h"
#include "verify/machine/Machine.h"
#include "verify/spec/Signature.h"

#include "llvm/Support/Error.h"

#include <variant>

namespace bfly::verify {

struct Kernel;

/// A function with a C signature of its own calls a dispatcher, which calls a function that wipes,
/// which calls a kernel, which calls its phases.
constexpr unsigned maxCallDepth = 5;

struct Call {
  const Kernel *callee = nullptr;
  /// The buffer of each output, then that of each input.
  std::vector<unsigned> buffers;
  /// False if the callee's own proof shows that it never reads an output.
  bool mayReadOutput = true;

  bool operator==(const Call &) const = default;
};

/// The body of a kernel that is made of phases: buffers on the stack, and calls on them.
struct Calls {
  /// The outputs, then the inputs in order, then the stack.
  std::vector<Region> buffers;
  std::vector<Call> calls;
};

/// The body of a kernel whose every path runs one other kernel with the same contract, on the same
/// arguments, and returns its result.
struct Dispatcher {
  std::vector<const Kernel *> variants;
  /// False if it has one path, and only passes its arguments on, or wipes after the call.
  bool chooses = true;
};

/// An importer gives an obstacle where it has met one itself.
using Body = std::variant<Program, Trace, Calls, Dispatcher, Obstacle>;

struct Kernel {
  std::string name;
  Contract contract;
  Signature signature;
  bool isExported = false;
  /// Fails if the code holds anything that the importer does not know.
  std::function<llvm::Expected<Body>()> import;
};

} // namespace bfly::verify

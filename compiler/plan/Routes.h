// The ways to compute a kernel's products: as the program writes them, in a ring that q splits
// better, or over the integers.

#pragma once

#include "plan/Moduli.h"
#include "plan/Rates.h"

namespace bfly {

struct Route {
  /// A phase, before it is laid out.
  struct Phase {
    int64_t modulus = 0;
    Kernel kernel;
    /// As `bfly::Phase::buffers`.
    llvm::SmallVector<unsigned, 4> buffers;
  };

  std::string name;
  /// The outputs, the arguments, and the temporaries between phases.
  std::vector<Buffer> buffers;
  std::vector<Phase> phases;
  /// A rough cost, from `Rates`.
  double guess = 0;
};

/// From the best guess on, and never none.
llvm::Expected<std::vector<Route>> findRoutes(const Kernel &kernel, Moduli &moduli,
                                              const Rates &rates);

/// The route of that name, if it suits the kernel. Tuning files hold names, so a name must be
/// followed even where `findRoutes` would not offer it.
std::optional<Route> findRoute(const Kernel &kernel, Moduli &moduli, const Rates &rates,
                               llvm::StringRef name);

} // namespace bfly

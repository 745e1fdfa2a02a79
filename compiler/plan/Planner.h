// Searches the ways to compute a kernel, and takes the one that the cost model likes best.

#pragma once

#include "dsl/Syntax.h"
#include "ir/Plan.h"
#include "target/Target.h"

#include <memory>

namespace bfly {

class Arithmetic;

struct PlanOptions {
  enum Goal { Speed, Size };

  /// Without a target the machine is scalar, the butterflies stay as written, and the number of
  /// reductions is minimised.
  const Target *target = nullptr;
  /// The target whose private orders to use, if not its own.
  const Target *orderTarget = nullptr;
  const Cpu *cpu = nullptr;
  Goal goal = Speed;
  /// Takes the first strategy and a greedy placement, which is enough to count instructions by.
  bool quick = false;

  const Target *ordersFrom() const { return orderTarget ? orderTarget : target; }
};

/// Plans point into the planner, which must outlive them.
class Planner {
public:
  Planner(const syntax::File &prelude, Arithmetic &arithmetic);
  ~Planner();

  /// Follows `strategy`, or if that is empty, the best. Reductions have no ids yet, and any that
  /// a hand placement lacks are added.
  llvm::Expected<Plan> plan(const Kernel &kernel, const PlanOptions &options,
                            llvm::StringRef strategy = "");
  /// The strategies that suit a kernel, from the best on.
  llvm::Expected<std::vector<std::string>> rank(const Kernel &kernel, const PlanOptions &options);
  /// The strategies to try when the verifier cannot prove the best one. The last are plain.
  llvm::Expected<std::vector<std::string>> lastResorts(const Kernel &kernel,
                                                       const PlanOptions &options);

  /// The routines of a phase's own modulus.
  Arithmetic &arithmeticOf(const PlacedKernel &phase);

private:
  struct Store;
  std::unique_ptr<Store> store;
};

} // namespace bfly

// The stages of the compiler, in order. Each command runs as many as it needs.

#pragma once

#include "emit/Build.h"
#include "emit/Lower.h"
#include "excess/Arithmetic.h"
#include "plan/Planner.h"
#include "tool/Settings.h"

#include <deque>

namespace bfly {

class Pipeline {
public:
  /// Parses and elaborates the program, and checks its own routines.
  static llvm::Expected<std::unique_ptr<Pipeline>> open(Session &session,
                                                        const ProgramOptions &options);
  Pipeline(Session &session, Settings settings, std::shared_ptr<const syntax::File> prelude,
           Program program);

  /// The kernels that the options name, by name or symbol, or else all. In the program's order.
  llvm::Expected<std::vector<const Kernel *>> wantedKernels() const;

  /// Without a target, the machine is scalar.
  PlanOptions planOptions(const Target *target) const;
  /// Lays out one kernel and places its reductions, adding any that a hand placement lacks.
  llvm::Expected<Plan> sketch(const Kernel &kernel, const Target *target, llvm::StringRef strategy);
  /// The same, but a hand placement must lack none. Numbers the reductions, and keeps the plan.
  llvm::Expected<Plan *> place(const Kernel &kernel, const Target *target,
                               llvm::StringRef strategy);
  /// With the strategy that the settings ask for.
  llvm::Expected<Plan *> place(const Kernel &kernel, const Target *target);

  /// Places and schedules some kernels, for each target.
  llvm::Expected<Build> build(llvm::ArrayRef<const Kernel *> kernels, LowerOptions lowering = {});
  /// Returns IR that the verifier has proved. If `unproved` gives a reason not to try, warns.
  llvm::Expected<std::string> emit(const Build &build, llvm::StringRef unproved = "") const;
  /// The same, but a kernel that is not proved gets a strategy that is, unless the user chose one.
  llvm::Expected<std::string> emitOrReplan(Build &build, llvm::StringRef unproved = "");

  Session &session;
  const Settings settings;
  const std::shared_ptr<const syntax::File> prelude;
  /// The program as it was written.
  llvm::StringRef text;
  const Program program;
  Arithmetic arithmetic{program};
  Planner planner{*prelude, arithmetic};
  /// How many reductions have ids, which run from 1.
  unsigned reductions = 0;

private:
  /// Whether one kernel of a build is proved by itself.
  bool isProved(Build build, const Target &target, const LoweredKernel &lowered) const;
  /// Replaces the kernel's code by some that is proved, if there is any.
  bool replan(const Build &build, const Target &target, LoweredKernel &lowered);

  std::deque<Plan> plans;
};

llvm::Expected<std::shared_ptr<const syntax::File>> parsePrelude(Session &session);

} // namespace bfly

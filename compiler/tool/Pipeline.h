// The flow of data through the compiler. Each command runs as much of it as it needs.

#pragma once

#include "codegen/Lower.h"
#include "excess/explain/Analysed.h"
#include "output/Build.h"
#include "plan/Strategy.h"
#include "tool/Settings.h"

#include <deque>

namespace bfly {

class Pipeline {
public:
  /// Text to Program. Also checks the program's own routines.
  static llvm::Expected<std::unique_ptr<Pipeline>> open(Session &session,
                                                        const ProgramOptions &options);
  /// The same for a text among the session's sources.
  static llvm::Expected<std::unique_ptr<Pipeline>> open(Session &session, Settings settings,
                                                        llvm::StringRef text);
  Pipeline(Session &session, Settings settings, std::shared_ptr<const syntax::File> prelude,
           Program program);

  /// Kernel to Strategy: the one that is spelled, or if that is empty, the best.
  llvm::Expected<Strategy> choose(const Kernel &kernel, const PlanOptions &options,
                                  llvm::StringRef spelled = "");
  /// Strategy to Plan, which the pipeline keeps. It adds any reductions that a placement by hand
  /// lacks, and numbers them all.
  llvm::Expected<Plan *> follow(const Kernel &kernel, const Strategy &strategy);

  /// Both of those, but a placement by hand must lack nothing.
  llvm::Expected<Plan *> place(const Kernel &kernel, const PlanOptions &options,
                               llvm::StringRef spelled);
  /// With the strategy that the settings ask for.
  llvm::Expected<Plan *> place(const Kernel &kernel, const PlanOptions &options);

  /// Kernels to scheduled Code, for each target. tool/Proved.h takes that on to IR. Any plans
  /// that are given serve for the chief target, one for each kernel.
  llvm::Expected<Build> build(llvm::ArrayRef<const Kernel *> kernels, const Probes &probes = {},
                              llvm::ArrayRef<Plan *> given = {});

  llvm::Expected<std::vector<const Kernel *>> wantedKernels() const {
    return settings.wantedKernels(program);
  }

  /// The ranges that a phase of one of its plans was placed by.
  Ranges &analysisOf(const PlacedKernel &placed) const { return *analyses.at(&placed); }
  Analysed analysed(const Plan &plan) const;

  Session &session;
  const Settings settings;
  const std::shared_ptr<const syntax::File> prelude;
  /// The program as it was written.
  llvm::StringRef text;
  const Program program;
  Arithmetic arithmetic{program};
  Moduli moduli{*prelude, arithmetic};

private:
  std::deque<Plan> plans;
  std::map<const PlacedKernel *, std::unique_ptr<Ranges>> analyses;
  /// How many reductions have ids, which run from 1.
  unsigned reductions = 0;
};

llvm::Expected<std::shared_ptr<const syntax::File>> parsePrelude(Session &session);

} // namespace bfly

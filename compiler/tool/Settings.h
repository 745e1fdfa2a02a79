// What a command's options and its tuning file, taken together, ask of the code.

#pragma once

#include "plan/Stages.h"
#include "target/Architecture.h"
#include "tool/Options.h"
#include "tool/Tuning.h"

namespace bfly {

class Settings {
public:
  /// Looks up the names, which needs no program.
  static llvm::Expected<Settings> choose(const ProgramOptions &options);
  /// Reads the tuning file, if there is one. It supplies the options that are left out, and must
  /// agree with the rest.
  llvm::Error readTuning(Session &session, const Program &program);

  /// --strategy for this kernel, or else for all, or else what the tuning file says.
  TunedChoice choiceFor(const Program &program, const Kernel &kernel, const Target *target) const;

  /// The target whose private orders hold for all, and whose code a report shows.
  const Target &chiefTarget() const {
    return *(targets.size() == 1 ? targets[0] : architecture->standard);
  }

  PlanOptions planOptions(const Target &target) const;
  /// To place reductions one coefficient at a time, as papers count them.
  PlanOptions perCoefficient() const;

  /// The kernels that the options name, by name or symbol, or else all. In the program's order.
  llvm::Expected<std::vector<const Kernel *>> wantedKernels(const Program &program) const;

  ProgramOptions options;
  std::string targetName;
  const Architecture *architecture = nullptr;
  /// Several for dispatch, the fastest first.
  llvm::ArrayRef<const Target *> targets;
  const Cpu *cpu = nullptr;
  std::string goal;
  std::optional<Tuning> tuning;
};

/// The processor that this program runs on, or the default if the architecture lacks it.
const Cpu &hostCpu(const Architecture &architecture);
/// The first of the targets that this processor can run.
llvm::Expected<const Target *> hostTarget(llvm::ArrayRef<const Target *> targets);

} // namespace bfly

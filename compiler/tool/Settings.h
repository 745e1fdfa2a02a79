// What a command's options and its tuning file, taken together, ask of the code.

#pragma once

#include "target/Target.h"
#include "tool/Commands.h"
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
  const Target &chiefTarget() const { return targets.size() == 1 ? *targets[0] : avx2(); }

  ProgramOptions options;
  std::string targetName;
  /// Several for dispatch, the fastest first.
  llvm::ArrayRef<const Target *> targets;
  const Cpu *cpu = nullptr;
  std::string goal;
  std::optional<Tuning> tuning;
};

/// The processor that this program runs on, or the default if the table lacks it.
const Cpu &hostCpu();
/// The first of the targets that this processor can run.
llvm::Expected<const Target *> hostTarget(llvm::ArrayRef<const Target *> targets);

} // namespace bfly

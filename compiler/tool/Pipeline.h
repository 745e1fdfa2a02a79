// The stages of the compiler, in order. Each command runs as many as it needs.

#pragma once

#include "emit/Lower.h"
#include "emit/Module.h"
#include "excess/Arithmetic.h"
#include "plan/Planner.h"
#include "tool/Commands.h"

namespace bfly {

class Pipeline {
public:
  /// Parses and elaborates the program, and checks its own routines.
  static llvm::Expected<std::unique_ptr<Pipeline>> open(Session &session,
                                                        const ProgramOptions &options);

  /// By its name or its symbol.
  llvm::Expected<const Kernel *> findKernel(llvm::StringRef name) const;

  enum class Machine { Vector, Scalar };
  /// Lays out one kernel and places its reductions, adding any that a hand placement lacks.
  llvm::Expected<Plan> place(const Kernel &kernel, Machine machine);
  /// Fills `kernels`, and numbers their reductions. A hand placement must lack none.
  llvm::Error placeAll(llvm::ArrayRef<Kernel> wanted, Machine machine = Machine::Vector);
  llvm::Error placeAll() { return placeAll(program.kernels); }

  std::vector<LoweredKernel> lowerAll(LowerOptions lowering = {}) const;
  /// Returns IR that the verifier has proved. If `unproved` gives a reason not to try, warns.
  llvm::Expected<std::string> emit(llvm::ArrayRef<LoweredKernel> lowered,
                                   llvm::StringRef unproved = "") const;

  const Target &target;
  const Cpu &cpu;
  llvm::StringRef text;
  const syntax::File prelude;
  Program program;
  Arithmetic arithmetic{program};
  Planner planner{prelude, arithmetic};
  std::vector<Plan> kernels;

private:
  Pipeline(Session &session, const ProgramOptions &options, const Cpu &cpu, syntax::File prelude,
           Program program)
      : target(avx2()), cpu(cpu), prelude(std::move(prelude)), program(std::move(program)),
        session(session), options(options) {}

  llvm::StringRef strategyFor(const Kernel &kernel) const;

  Session &session;
  const ProgramOptions &options;
};

/// The processor that this program runs on, or the default if the table lacks it.
const Cpu &hostCpu();

} // namespace bfly

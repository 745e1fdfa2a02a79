// Gathers what a report says besides the placement: the proof of the code, and its routines.

#pragma once

#include "report/Report.h"
#include "tool/Pipeline.h"
#include "tool/commands/Commands.h"
#include "verify/judge/Verdict.h"

namespace bfly {

/// Makes and proves the object that `compile` would. Where that has slower code than a plan, which
/// the verifier does not prove, the plan is replaced.
Verdict proveOwnCode(Pipeline &pipeline, const ReportOptions &options, const PlanOptions &planning,
                     std::vector<Plan *> &plans);

/// The verdicts on the files are all proofs, one for each kernel.
Verdict verdictOnCode(const ReportOptions &options, llvm::ArrayRef<llvm::MemoryBufferRef> files,
                      llvm::ArrayRef<const Kernel *> kernels,
                      llvm::ArrayRef<verify::KernelVerdict> verdicts);

std::vector<RoutineNote> noteRoutines(llvm::ArrayRef<const Plan *> plans, const Target &target);

} // namespace bfly

// A verdict names the code by its hash, and gives the commands that make and prove it again.

#include "tool/commands/Evidence.h"

#include "report/Terms.h"
#include "target/Cover.h"
#include "tool/Proved.h"
#include "tool/commands/Spell.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SHA256.h"

using llvm::formatv;

namespace bfly {
namespace {

/// As sha256sum prints it.
std::string hashLine(llvm::StringRef bytes, llvm::StringRef name) {
  return llvm::toHex(llvm::SHA256::hash(llvm::arrayRefFromStringRef(bytes)), true) + "  " +
         name.str();
}

void addProofs(Verdict &verdict, llvm::ArrayRef<const Kernel *> kernels,
               llvm::ArrayRef<verify::KernelVerdict> found) {
  for (const Kernel *kernel : kernels)
    for (const verify::KernelVerdict &each : found)
      if (each.symbol == kernel->symbol)
        verdict.proofs[kernel] = each.verdict == verify::Verdict::Proved
                                     ? each.detail
                                     : "only as LLVM IR, and not as machine code: " + each.detail;
}

llvm::Expected<Verdict> prove(Pipeline &pipeline, const ReportOptions &options,
                              const PlanOptions &planning, std::vector<Plan *> &plans) {
  const Settings &settings = pipeline.settings;
  BFLY_TRY(const auto kernels, pipeline.wantedKernels());
  BFLY_TRY(Build build, pipeline.build(kernels, {}, plans));
  build.honoursCalls = true;
  ProvedElf elf;
  BFLY_CHECK(emitOrReplan(pipeline, build, "", &elf).takeError());
  const Variant &shown = *llvm::find_if(build.variants, [&](const Variant &variant) {
    return variant.target == &settings.chiefTarget();
  });
  for (auto [plan, lowered] : llvm::zip_equal(plans, shown.kernels))
    if (lowered.plan != plan) {
      BFLY_TRY(plan, pipeline.place(*plan->kernel, planning, lowered.plan->strategy));
    }

  CompileOptions compiling;
  static_cast<ProgramOptions &>(compiling) = options;
  const std::string object = pipeline.program.name + ".o";
  Verdict verdict{"",
                  {{"code", formatv("{0} for {1}, tuned for {2}, by bfly {3} with LLVM {4}",
                                    settings.targetName, build.triple(), settings.cpu->name,
                                    build.version, LLVM_VERSION_STRING)},
                   {"sha256", hashLine(elf.object, object)},
                   {"make", spellCompile(compiling, settings) + " -o " + object},
                   {"prove", "bfly verify " + object}}};
  if (build.isScalar())
    verdict.evidence.emplace_back(
        "note", "the C is printed from the same code, and is not proved as machine code");
  addProofs(verdict, kernels, elf.verdicts);
  return verdict;
}

unsigned countInstructions(const Cover &found) {
  unsigned count = 0;
  for (const Cover::Match &match : found.matches)
    count += match.row->work.units.size();
  return count;
}

} // namespace

Verdict proveOwnCode(Pipeline &pipeline, const ReportOptions &options, const PlanOptions &planning,
                     std::vector<Plan *> &plans) {
  if (options.perCoefficient)
    return {"With --per-coefficient, this is a model of a scalar machine, and not code that bfly "
            "writes"};
  if (options.skipVerification)
    return {"With --no-verify, no code was made"};
  llvm::Expected<Verdict> verdict = prove(pipeline, options, planning, plans);
  if (verdict)
    return std::move(*verdict);
  const std::string reason = llvm::toString(verdict.takeError());
  pipeline.session.warn("the code in this report is not proved: " + reason);
  return {"'bfly compile' refuses this program: " + reason};
}

Verdict verdictOnCode(const ReportOptions &options, llvm::ArrayRef<llvm::MemoryBufferRef> files,
                      llvm::ArrayRef<const Kernel *> kernels,
                      llvm::ArrayRef<verify::KernelVerdict> verdicts) {
  Verdict verdict;
  // Text is hashed as it is read: in UTF-8, with no byte order mark.
  for (auto [file, path] : llvm::zip_equal(files, options.code))
    verdict.evidence.emplace_back("sha256",
                                  hashLine(file.getBuffer(), llvm::sys::path::filename(path)));
  verdict.evidence.emplace_back("prove", spellVerify(options));
  addProofs(verdict, kernels, verdicts);
  return verdict;
}

std::vector<RoutineNote> noteRoutines(llvm::ArrayRef<const Plan *> plans, const Target &target) {
  std::vector<RoutineNote> notes;
  auto isNew = [&](const Routine &routine) {
    return llvm::none_of(
        notes, [&](const RoutineNote &note) { return note.routine->name == routine.name; });
  };
  std::vector<const Program *> programs;
  auto add = [&](const Routine &routine, const Program *program) {
    if (!isNew(routine))
      return;
    notes.push_back({&routine, countInstructions(llvm::cantFail(cover(routine, target)))});
    programs.push_back(program);
  };
  for (const Plan *plan : plans)
    for (const auto &[placed, buffers] : plan->phases) {
      for (const Reduction &reduction : placed.placement.reductions)
        add(placed.program->routines[reduction.reducer], placed.program);
      for (const MethodUse &use : methodsOf(placed))
        add(*use.routine, placed.program);
    }
  for (size_t next = 0; next < notes.size(); ++next)
    for (const Routine &called : programs[next]->routines)
      if (isNew(called) && mentions(notes[next].routine->text, called.name)) {
        notes.push_back({&called, std::nullopt});
        programs.push_back(programs[next]);
      }
  return notes;
}

} // namespace bfly

// `bfly compile`: builds and proves the kernels, and writes each output in the form that its suffix
// names.

#include "excess/explain/Witness.h"
#include "output/c/Source.h"
#include "output/header/Header.h"
#include "output/llvm/PreprocessedAssembly.h"
#include "output/rust/Module.h"
#include "output/scalar/Source.h"
#include "output/selftest/SelfTest.h"
#include "report/Report.h"
#include "target/all/Targets.h"
#include "tool/Files.h"
#include "tool/Print.h"
#include "tool/Progress.h"
#include "tool/Proved.h"
#include "tool/commands/Spell.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/TargetParser/Triple.h"

using llvm::Error;
using llvm::Expected;
using llvm::StringRef;

namespace bfly {
namespace {

/// Threads often have little more: musl gives them 128 KiB.
constexpr uint64_t largeStack = 64 << 10;

StringRef formOf(StringRef path) { return path == "-" ? ".ll" : llvm::sys::path::extension(path); }

/// Whether a form of file holds assembly for several systems.
bool isSource(StringRef form) { return form == ".S" || form == ".rs"; }

/// Checks the outputs, and fills in what they imply.
Expected<CompileOptions> complete(CompileOptions options) {
  if (options.outputs.empty() && !options.selfTest)
    options.outputs = {"-"};
  for (const std::string &path : options.outputs)
    if (!llvm::is_contained({".ll", ".s", ".S", ".o", ".h", ".c", ".rs"}, formOf(path)))
      return usageError("cannot tell what to write to '" + path + "'",
                        "the supported suffixes are .ll, .s, .S, .o, .h, .c and .rs");
  // Beside an object, C would make it slow without a word.
  const auto forms = llvm::map_range(options.outputs, formOf);
  if (!options.target && llvm::is_contained(forms, ".c") &&
      llvm::all_of(forms, [](StringRef form) { return form == ".c" || form == ".h"; }))
    options.target = targetForC().name;

  // An unknown target is refused later, with the other settings.
  const auto targets = findTargets(options.target.value_or(defaultTarget().name.str()));
  if (options.triple && targets) {
    auto isPlain = [](char c) { return llvm::isAlnum(c) || StringRef("-_.").contains(c); };
    if (!llvm::all_of(*options.triple, isPlain))
      return usageError("the triple '" + *options.triple + "' is not supported",
                        "a triple has only letters, digits and - _ .");
    Expected<std::string> triple = targets->targets[0]->platform->normaliseTriple(*options.triple);
    if (!triple)
      return asUsageError(triple.takeError());
    options.triple = *triple;
    for (const StringRef form : forms)
      if (isSource(form) && llvm::Triple(*triple).isOSWindows())
        return usageError("a " + form + " file is for ELF and Mach-O, and not for Windows",
                          "write a .s or a .o file");
  }
  return options;
}

Error checkTarget(const CompileOptions &options, const Settings &settings) {
  const bool writesC = llvm::is_contained(llvm::map_range(options.outputs, formOf), ".c");
  if (writesC && settings.targets.back() != &targetForC() && !settings.chiefTarget().isScalar())
    return usageError("C is written for the portable target or the scalar one, not for " +
                          settings.targetName,
                      "add --target portable, or write the C in a command of its own");
  if (writesC && options.assertBounds)
    return usageError("C cannot assert its bounds", "write an object, with --target portable");
  if (writesC && options.wipe)
    return usageError("C cannot wipe, as only its compiler knows where the words went",
                      "write an object or assembly, with --target portable");
  if (options.omittedReduction && settings.targets.size() > 1)
    return usageError("each target has reductions of its own, so dispatch can omit none",
                      "give one target");
  return Error::success();
}

/// Empty for code that is to be proved.
Expected<std::string> whyUnproved(const CompileOptions &options, const Build &build) {
  if (!options.omittedReduction)
    return options.assertBounds
               ? "a build that asserts its bounds calls libc, and is not constant time"
               : "";
  const unsigned id = *options.omittedReduction;
  for (const Plan *plan : build.plans())
    for (const Phase &phase : plan->phases)
      for (const Reduction &reduction : phase.placed.placement.reductions)
        if (reduction.id == id)
          return "reduction " + std::to_string(id) +
                 " is omitted, so some inputs may give wrong results";
  return usageError("there is no reduction " + llvm::Twine(id) + " in the kernels to be written",
                    "'bfly report' lists their reductions");
}

/// The arrays that a kernel keeps on the stack, which are nearly all of a large frame.
uint64_t scratchBytes(const LoweredKernel &lowered, WordType word) {
  auto wordsOf = [](llvm::ArrayRef<Buffer> buffers) {
    uint64_t words = 0;
    for (const Buffer &buffer : buffers)
      words += buffer.kind == Buffer::Temporary ? buffer.words : 0;
    return words;
  };
  uint64_t deepest = 0;
  for (const Code &code : lowered.phases)
    deepest = std::max(deepest, wordsOf(code.buffers));
  return (wordsOf(lowered.plan->buffers) + deepest) * word.bits / 8;
}

/// Only machine code has an exact figure.
void warnOfLargeStacks(Session &session, const Build &build, const MachineCode *machineCode) {
  for (auto [index, plan] : llvm::enumerate(build.plans())) {
    uint64_t bytes = machineCode ? machineCode->stackUse.at(plan->kernel->symbol) : 0;
    for (const Variant &variant : build.variants)
      bytes = std::max(bytes, scratchBytes(variant.kernels[index], build.program->word));
    if (bytes >= largeStack)
      session.warn("'" + plan->kernel->name + "' uses " + std::to_string(bytes >> 10) +
                   " KiB of stack, which may be more than a thread has");
  }
}

/// Whether a form of file needs machine code. A header does for its figures of the stack, but those
/// of scalar code would be for the wrong machine.
bool needsMachineCode(const Build &build, StringRef form) {
  return form != ".ll" && form != ".c" && (form != ".h" || !build.isScalar());
}

bool needsElf(const Build &build, llvm::ArrayRef<std::string> paths) {
  return llvm::any_of(llvm::map_range(paths, formOf), [&](StringRef form) {
    return isSource(form) || (needsMachineCode(build, form) && elfTriple(build) == build.triple());
  });
}

/// `elf` is empty unless it is needed.
Expected<std::vector<OutputFile>> render(Session &session, const Build &build,
                                         const std::string &ir, const ElfCode &elf,
                                         llvm::ArrayRef<std::string> paths) {
  const Progress progress("generating machine code");
  std::map<MachineCode::Form, MachineCode> machineCode;
  if (!elf.object.empty() && elfTriple(build) == build.triple()) {
    machineCode[MachineCode::Assembly] = machineCode[MachineCode::Object] = elf.assembly;
    machineCode[MachineCode::Object].bytes = elf.object;
  }
  std::vector<OutputFile> files;
  for (const std::string &path : paths) {
    const StringRef form = formOf(path);
    if (!needsMachineCode(build, form)) {
      files.push_back({path, form == ".ll"      ? ir
                             : form == ".h"     ? emitHeader(build, nullptr)
                             : build.isScalar() ? emitScalarC(build)
                                                : emitC(build)});
      continue;
    }
    if (isSource(form)) {
      BFLY_TRY(std::string text,
               (form == ".S" ? emitPreprocessedAssembly : emitRust)(build, ir, elf));
      files.push_back({path, std::move(text)});
      continue;
    }
    auto [entry, isNew] =
        machineCode.try_emplace(form == ".s" ? MachineCode::Assembly : MachineCode::Object);
    if (isNew) {
      BFLY_TRY(entry->second, emitMachineCode(ir, build.platform(), entry->first));
    }
    files.push_back({path, form == ".h" ? emitHeader(build, &entry->second) : entry->second.bytes});
  }
  warnOfLargeStacks(session, build, machineCode.empty() ? nullptr : &machineCode.begin()->second);
  return files;
}

/// For each kernel, inputs on which it would fail without one of its reductions: one for each
/// group of them, in each target's code.
std::vector<std::vector<Inputs>> findWorstCases(Pipeline &pipeline, const Build &build) {
  const Progress progress("finding the worst inputs");
  std::vector<std::vector<Inputs>> cases(build.plans().size());
  for (const Variant &variant : build.variants)
    for (auto [lowered, found] : llvm::zip(variant.kernels, cases)) {
      if (!lowered.plan->isDirect())
        continue;
      const PlacedKernel &placed = lowered.plan->phases[0].placed;
      for (const ReductionGroup &group : groupReductions(placed))
        if (auto inputs = findWitness(pipeline.analysed(*lowered.plan), 0, *group[0]);
            inputs && !llvm::is_contained(found, *inputs))
          found.push_back(std::move(*inputs));
    }
  return cases;
}

Error compile(Session &session, const CompileOptions &options) {
  BFLY_TRY(auto pipeline, Pipeline::open(session, options));
  BFLY_CHECK(checkTarget(options, pipeline->settings));
  if (options.form)
    return printForm(*pipeline, *options.form);

  BFLY_TRY(const auto kernels, pipeline->wantedKernels());
  BFLY_TRY(Build build, pipeline->build(kernels, {.omitted = options.omittedReduction,
                                                  .checkBounds = options.assertBounds}));
  build.otherTriple = options.triple;
  build.hidden = options.visibility == "hidden";
  build.wipes = options.wipe;
  build.honoursCalls = true;
  build.command = spellCompile(options, pipeline->settings);
  BFLY_TRY(std::string unproved, whyUnproved(options, build));
  ProvedElf elf;
  BFLY_TRY(std::string ir, emitOrReplan(*pipeline, build, unproved,
                                        needsElf(build, options.outputs) ? &elf : nullptr));
  BFLY_TRY(std::vector<OutputFile> files, render(session, build, ir, elf, options.outputs));
  if (options.selfTest)
    files.push_back({*options.selfTest, emitSelfTest(build, findWorstCases(*pipeline, build))});
  if (options.depfile)
    files.push_back({*options.depfile, ruleFor(files, session.inputs)});
  return writeFiles(files, session.inputs);
}

} // namespace

Error compileCommand(Session &session, const CompileOptions &options) {
  BFLY_TRY(const CompileOptions completed, complete(options));
  return compile(session, completed);
}

} // namespace bfly

#include "emit/CSource.h"
#include "emit/Header.h"
#include "emit/SelfTest.h"
#include "excess/Place.h"
#include "excess/Witness.h"
#include "report/Report.h"
#include "tool/Files.h"
#include "tool/Pipeline.h"
#include "tool/Progress.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using llvm::Error;
using llvm::Expected;
using llvm::StringRef;

namespace bfly {
namespace {

StringRef formOf(StringRef path) { return path == "-" ? ".ll" : llvm::sys::path::extension(path); }

/// Checks the outputs, and fills in what they imply.
Expected<CompileOptions> complete(CompileOptions options) {
  if (options.outputs.empty() && !options.selfTest)
    options.outputs = {"-"};
  for (const std::string &path : options.outputs)
    if (!llvm::is_contained({".ll", ".s", ".o", ".h", ".c"}, formOf(path)))
      return usageError("cannot tell what to write to '" + path + "'",
                        "the supported suffixes are .ll, .s, .o, .h and .c");
  // Beside an object, C would make it slow without a word.
  const auto forms = llvm::map_range(options.outputs, formOf);
  if (!options.target && llvm::is_contained(forms, ".c") &&
      llvm::all_of(forms, [](StringRef form) { return form == ".c" || form == ".h"; }))
    options.target = portable().name;

  if (options.triple) {
    Expected<std::string> triple = normaliseTriple(*options.triple);
    if (!triple)
      return asUsageError(triple.takeError());
    options.triple = *triple;
  }
  return options;
}

Error checkTarget(const CompileOptions &options, const Settings &settings) {
  const bool writesC = llvm::is_contained(llvm::map_range(options.outputs, formOf), ".c");
  if (writesC && settings.targets.back() != &portable())
    return usageError("C is written for the portable target, not for " + settings.targetName,
                      "add --target portable, or write the C in a command of its own");
  if (writesC && options.assertBounds)
    return usageError("C cannot assert its bounds", "write an object, with --target portable");
  if (options.omittedReduction && settings.targets.size() > 1)
    return usageError("each target has reductions of its own, so dispatch can omit none",
                      "give one target");
  return Error::success();
}

/// Leaves out the outputs and the folders, so that where a file is made does not change it.
std::string commandFor(const CompileOptions &options, const Settings &settings) {
  auto quote = [](StringRef word) {
    auto isPlain = [](char c) { return llvm::isAlnum(c) || StringRef("+,-./:=_").contains(c); };
    return llvm::all_of(word, isPlain) ? word.str()
                                       : "'" + llvm::join(llvm::split(word, '\''), "'\\''") + "'";
  };
  std::string command = "bfly compile " + quote(llvm::sys::path::filename(options.file));
  auto add = [&](bool given, StringRef option, StringRef value = "") {
    if (given)
      command += " " + option.str() + (value.empty() ? "" : " " + quote(value));
  };
  add(true, "--target", settings.targetName);
  add(settings.cpu != &cpus().front(), "--cpu", settings.cpu->name);
  add(settings.goal != "speed", "--optimize", settings.goal);
  add(options.triple.has_value(), "--triple", options.triple.value_or(""));
  add(options.tuning.has_value(), "--tuning",
      llvm::sys::path::filename(options.tuning.value_or("")));
  for (const std::string &strategy : options.strategies)
    add(true, "--strategy", strategy);
  add(options.omittedReduction.has_value(), "--omit-reduction",
      std::to_string(options.omittedReduction.value_or(0)));
  add(options.assertBounds, "--assert-bounds");
  add(options.skipVerification, "--no-verify");
  return command;
}

/// Empty for code that is to be proved.
Expected<std::string> whyUnproved(const CompileOptions &options, unsigned reductions) {
  if (!options.omittedReduction)
    return options.assertBounds
               ? "a build that asserts its bounds calls libc, and is not constant time"
               : "";
  const unsigned id = *options.omittedReduction;
  if (id < 1 || id > reductions)
    return usageError("there is no reduction " + llvm::Twine(id) + ": the program has " +
                          llvm::Twine(reductions) + ", numbered from 1",
                      "'bfly report' lists them");
  return "reduction " + std::to_string(id) + " is omitted, so some inputs may give wrong results";
}

Error printStage(Pipeline &pipeline, StringRef stage) {
  std::string text;
  llvm::raw_string_ostream os(text);
  if (stage == "program") {
    print(os, pipeline.program);
    return writeFiles({{"-", text}}, {});
  }
  BFLY_TRY(Build build, pipeline.build(pipeline.program.kernels));
  for (const Variant &variant : build.variants)
    for (const LoweredKernel &lowered : variant.kernels)
      for (auto [phase, code] : llvm::zip(lowered.plan->phases, lowered.phases)) {
        os << "kernel " << phase.placed.kernel->symbol << "\n";
        if (stage == "network")
          print(os, phase.placed.network);
        else if (stage == "placement")
          print(os, phase.placed);
        else
          print(os, code);
      }
  return writeFiles({{"-", text}}, {});
}

Expected<std::vector<OutputFile>> render(const Build &build, const std::string &ir,
                                         llvm::ArrayRef<std::string> paths) {
  const Progress progress("generating machine code");
  std::map<MachineCode::Form, MachineCode> machineCode;
  std::vector<OutputFile> files;
  for (const std::string &path : paths) {
    const StringRef form = formOf(path);
    if (form == ".ll" || form == ".c") {
      files.push_back({path, form == ".ll" ? ir : emitC(build)});
      continue;
    }
    auto [entry, isNew] =
        machineCode.try_emplace(form == ".s" ? MachineCode::Assembly : MachineCode::Object);
    if (isNew) {
      BFLY_TRY(entry->second, emitMachineCode(ir, entry->first));
    }
    files.push_back({path, form == ".h" ? emitHeader(build, entry->second) : entry->second.bytes});
  }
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
      const auto ranges = analyse(pipeline.planner.arithmeticOf(placed), placed);
      for (const Group &group : groupReductions(placed))
        if (auto inputs = findWitness(*ranges, *group[0]);
            inputs && !llvm::is_contained(found, *inputs))
          found.push_back(std::move(*inputs));
    }
  return cases;
}

Error compile(Session &session, const CompileOptions &options) {
  BFLY_TRY(auto pipeline, Pipeline::open(session, options));
  BFLY_CHECK(checkTarget(options, pipeline->settings));
  if (options.stage)
    return printStage(*pipeline, *options.stage);

  BFLY_TRY(llvm::ArrayRef<Kernel> kernels, pipeline->wantedKernels());
  BFLY_TRY(Build build, pipeline->build(kernels, {.omitted = options.omittedReduction,
                                                  .checkBounds = options.assertBounds}));
  build.triple = options.triple.value_or(defaultTriple);
  build.command = commandFor(options, pipeline->settings);
  BFLY_TRY(std::string unproved, whyUnproved(options, pipeline->reductions));
  BFLY_TRY(std::string ir, pipeline->emit(build, unproved));
  BFLY_TRY(std::vector<OutputFile> files, render(build, ir, options.outputs));
  if (options.selfTest)
    files.push_back({*options.selfTest, emitSelfTest(build, findWorstCases(*pipeline, build))});
  return writeFiles(files, session.inputs);
}

} // namespace

Error compileCommand(Session &session, const CompileOptions &options) {
  BFLY_TRY(const CompileOptions completed, complete(options));
  return compile(session, completed);
}

} // namespace bfly

#include "emit/Header.h"
#include "tool/Files.h"
#include "tool/Pipeline.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

using llvm::Error;

namespace bfly {
namespace {

llvm::StringRef formOf(llvm::StringRef path) {
  return path == "-" ? ".ll" : llvm::sys::path::extension(path);
}

Error checkOmission(const Pipeline &pipeline, unsigned id) {
  size_t count = 0;
  for (const Plan &plan : pipeline.kernels)
    for (const Phase &phase : plan.phases)
      count += phase.placed.placement.reductions.size();
  if (id >= 1 && id <= count)
    return Error::success();
  return usageError("there is no reduction " + llvm::Twine(id) + ": the program has " +
                        llvm::Twine(count) + ", numbered from 1",
                    "'bfly report' lists them");
}

Error printStage(Pipeline &pipeline, llvm::StringRef stage) {
  std::string text;
  llvm::raw_string_ostream os(text);
  if (stage == "program")
    print(os, pipeline.program);
  else
    BFLY_CHECK(pipeline.placeAll());
  for (const LoweredKernel &lowered : pipeline.lowerAll())
    for (auto [phase, code] : llvm::zip(lowered.plan->phases, lowered.phases)) {
      const PlacedKernel &placed = phase.placed;
      os << "kernel " << placed.kernel->symbol << "\n";
      if (stage == "network")
        print(os, placed.network);
      else if (stage == "placement")
        print(os, placed);
      else
        print(os, code);
    }
  return writeFiles({{"-", text}}, "");
}

} // namespace

Error compileCommand(Session &session, const CompileOptions &options) {
  const std::vector<std::string> paths =
      options.outputs.empty() ? std::vector<std::string>{"-"} : options.outputs;
  for (const std::string &path : paths)
    if (!llvm::is_contained({".ll", ".s", ".o", ".h"}, formOf(path)))
      return usageError("cannot tell what to write to '" + path + "'",
                        "the supported suffixes are .ll, .s, .o and .h");

  BFLY_TRY(auto pipeline, Pipeline::open(session, options));
  if (options.stage)
    return printStage(*pipeline, *options.stage);
  BFLY_CHECK(pipeline->placeAll());
  std::string unproved = options.assertBounds ? "a build that asserts its bounds calls libc, and "
                                                "is not constant time"
                                              : "";
  if (options.omittedReduction) {
    BFLY_CHECK(checkOmission(*pipeline, *options.omittedReduction));
    unproved = "reduction " + std::to_string(*options.omittedReduction) +
               " is omitted, so some inputs may give wrong results";
  }
  BFLY_TRY(std::string ir, pipeline->emit(pipeline->lowerAll({nullptr, options.omittedReduction,
                                                              options.assertBounds}),
                                          unproved));

  std::map<MachineCode::Form, MachineCode> machineCode;
  std::vector<OutputFile> files;
  for (const std::string &path : paths) {
    if (formOf(path) == ".ll") {
      files.push_back({path, ir});
      continue;
    }
    MachineCode::Form form = formOf(path) == ".s" ? MachineCode::Assembly : MachineCode::Object;
    if (!machineCode.count(form)) {
      BFLY_TRY(machineCode[form], emitMachineCode(ir, form, pipeline->target));
    }
    files.push_back({path, formOf(path) == ".h" ? emitHeader(pipeline->program, pipeline->kernels,
                                                             machineCode[form], pipeline->target)
                                                : machineCode[form].bytes});
  }
  return writeFiles(files, options.file);
}

} // namespace bfly

#include "report/Report.h"
#include "tool/Files.h"
#include "tool/Integers.h"
#include "tool/Jit.h"
#include "tool/Pipeline.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly {
namespace {

constexpr size_t maxInputBytes = size_t{8} << 20;

} // namespace

llvm::Error runCommand(Session &session, const RunOptions &options) {
  if (llvm::count(options.inputs, "-") + (options.file == "-") > 1)
    return usageError("standard input can stand for only one file");
  BFLY_TRY(auto pipeline, Pipeline::open(session, options));
  Program &program = pipeline->program;
  BFLY_TRY(size_t index, pipeline->findKernel(options.kernel));
  program.kernels = {program.kernels[index]};
  const Kernel &kernel = program.kernels[0];
  if (options.inputs.size() != kernel.arguments.size())
    return usageError("'" + kernel.name + "' takes " +
                      countOf(kernel.arguments.size(), "input file") + ", not " +
                      llvm::Twine(options.inputs.size()));

  Inputs inputs;
  for (auto [path, argument] : llvm::zip(options.inputs, kernel.arguments)) {
    BFLY_TRY(llvm::StringRef text, session.read(path, maxInputBytes));
    BFLY_TRY(inputs.emplace_back(), parseWords(text, argument, program.ring.n));
  }

  BFLY_CHECK(pipeline->placeAll());
  BFLY_TRY(std::string ir, pipeline->emit(pipeline->lowerAll()));
  BFLY_TRY(Jit jit, Jit::load(ir, pipeline->kernels, pipeline->target));
  std::string text;
  for (int64_t word : jit.call(0, program, inputs))
    text += std::to_string(word) + "\n";
  return writeFiles({{"-", text}}, "");
}

} // namespace bfly

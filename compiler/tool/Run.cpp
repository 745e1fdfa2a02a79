#include "report/Report.h"
#include "tool/Files.h"
#include "tool/Integers.h"
#include "tool/Jit.h"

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

  std::vector<std::vector<Word>> arrays{std::vector<Word>(program.ring.n)};
  for (auto [path, argument] : llvm::zip(options.inputs, kernel.arguments)) {
    BFLY_TRY(llvm::StringRef text, session.read(path, maxInputBytes));
    BFLY_TRY(std::vector<int64_t> words, parseWords(text, argument, program.ring.n));
    arrays.emplace_back(words.begin(), words.end());
  }

  BFLY_CHECK(pipeline->placeAll());
  BFLY_TRY(Jit jit, Jit::load(*pipeline, pipeline->lowerAll()));
  auto buffers = llvm::to_vector(llvm::map_range(arrays, [](auto &array) { return array.data(); }));
  jit.entries[0](buffers.data());

  std::string text;
  for (Word word : arrays[0])
    text += std::to_string(program.word.read(word, kernel.result.range.lo)) + "\n";
  return writeFiles({{"-", text}}, "");
}

} // namespace bfly

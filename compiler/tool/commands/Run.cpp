// `bfly run`: runs one kernel on files of integers.

#include "report/Report.h"
#include "tool/Arguments.h"
#include "tool/Files.h"
#include "tool/Jit.h"
#include "tool/Proved.h"
#include "tool/commands/Commands.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly {
namespace {

constexpr size_t maxInputBytes = size_t{8} << 20;

/// One list for each argument. The files of caches may be left out, all together.
llvm::Expected<std::vector<std::vector<Number>>> readFiles(Session &session, const Program &program,
                                                           const Kernel &kernel,
                                                           llvm::ArrayRef<std::string> paths) {
  auto isCache = [](const Argument &argument) { return argument.type.form == Type::Cache; };
  const size_t most = kernel.arguments.size();
  const size_t fewest = most - llvm::count_if(kernel.arguments, isCache);
  if (paths.size() != most && paths.size() != fewest)
    return usageError("'" + kernel.name + "' takes " + countOf(fewest, "input file") +
                      (fewest == most ? "" : ", or " + std::to_string(most) + " with caches") +
                      ", not " + llvm::Twine(paths.size()));

  std::vector<std::vector<Number>> lists(most);
  const std::string *path = paths.begin();
  for (auto [argument, list] : llvm::zip(kernel.arguments, lists)) {
    if (isCache(argument) && paths.size() < most)
      continue;
    BFLY_TRY(llvm::StringRef text, session.read(*path++, maxInputBytes));
    BFLY_TRY(list, readArgument(text, program, argument));
  }
  return lists;
}

} // namespace

llvm::Error runCommand(Session &session, const RunOptions &options) {
  BFLY_TRY(auto pipeline, Pipeline::open(session, options));
  const Program &program = pipeline->program;
  BFLY_TRY(const auto wanted, pipeline->wantedKernels());
  const Kernel &kernel = *wanted[0];
  BFLY_TRY(auto lists, readFiles(session, program, kernel, options.inputs));
  BFLY_CHECK(hostTarget(pipeline->settings.targets).takeError());

  BFLY_TRY(Build build, pipeline->build(wanted));
  BFLY_TRY(Inputs inputs, completeArguments(program, *build.plans()[0], lists));
  BFLY_TRY(std::string ir, emitOrReplan(*pipeline, build));
  BFLY_TRY(Jit jit, Jit::load(ir, build));

  const Arrays arrays(program, kernel, inputs);
  if (jit.entries[0](arrays.pointers()) != 0)
    session.warn("'" + kernel.name + "' returned 1: some leaf has no inverse, and became 0");
  std::string text;
  for (int64_t word : arrays.output())
    text += std::to_string(word) + "\n";
  return writeFiles({{"-", text}}, {});
}

} // namespace bfly

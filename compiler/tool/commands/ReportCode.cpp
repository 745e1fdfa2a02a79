// `bfly report --code`: proves other code against a program, has it surveyed, and writes the
// report.

#include "report/html/Page.h"
#include "tool/Files.h"
#include "tool/OtherCode.h"
#include "tool/Progress.h"
#include "tool/commands/Evidence.h"
#include "verify/explore/Survey.h"

namespace bfly {
namespace {

Interval toInterval(verify::Range range) { return {range.lo, range.hi}; }

/// A lone transform with one depth for each level has its levels numbered as in the program.
std::optional<unsigned> levelAt(const Kernel &kernel, size_t depth, size_t deepest) {
  const unsigned from = kernel.arguments[0].type.basis.levels,
                 to = kernel.results[0].type.basis.levels;
  if (depth == 0 || kernel.arguments.size() != 1 ||
      std::max(from, to) - std::min(from, to) != deepest)
    return std::nullopt;
  return from < to ? from + depth - 1 : from - depth;
}

CodeReport::Stage toStage(std::string name, std::optional<unsigned> level,
                          const verify::Survey::Row &row) {
  CodeReport::Stage stage{std::move(name), level, Interval::none(), {}};
  for (const std::optional<verify::Range> &cell : row) {
    stage.cells.push_back(cell ? toInterval(*cell) : Interval::none());
    stage.range = hull(stage.range, stage.cells.back());
  }
  return stage;
}

CodeReport::Function toFunction(const Kernel &kernel, const verify::Survey &survey, unsigned &ids) {
  CodeReport::Function function{&kernel, {}, {}, {}};
  for (const auto &[depth, row] : llvm::enumerate(survey.depths)) {
    const std::optional<unsigned> level = levelAt(kernel, depth, survey.depths.size() - 1);
    function.stages.push_back(toStage(depth == 0 ? "the input"
                                      : level    ? "level " + std::to_string(*level)
                                                 : "step " + std::to_string(depth),
                                      level, row));
  }
  function.stages.push_back(toStage("the output", std::nullopt, survey.output));
  if (survey.reached)
    function.reached = toInterval(*survey.reached);
  using Need = CodeReport::Need;
  constexpr Need needs[] = {Need::Needed, Need::Needless, Need::NeedlessAlone, Need::Untried};
  for (const verify::Survey::Reduction &found : survey.reductions) {
    const auto [address, instruction] = llvm::StringRef(found.place).split(" `");
    function.reductions.push_back({++ids, address.str(), instruction.drop_back().str(), found.depth,
                                   found.coefficients, found.words, toInterval(found.before),
                                   toInterval(found.after), needs[found.need], found.reason});
  }
  return function;
}

} // namespace

llvm::Error reportCodeCommand(Session &session, const ReportOptions &options) {
  BFLY_TRY(auto pipeline, Pipeline::open(session, options));
  BFLY_TRY(const auto files, readCodeFiles(session, options.code));
  BFLY_TRY(const auto kernels, pipeline->wantedKernels());
  for (const Kernel *kernel : kernels)
    if (kernel->results.size() > 1 || kernel->isEncoded())
      return errorAt(
          kernel->loc,
          "there is no report on machine code that compresses, packs or has several results",
          "'bfly verify --against' proves it; for a report, name other kernels with --kernel");
  BFLY_TRY(const std::string claims, claimsOf(*pipeline, false));
  BFLY_TRY(const auto verdicts, requireProofs(files, {claims, options.file}));
  BFLY_TRY(const auto surveys, [&] {
    const Progress progress("testing each reduction");
    return verify::survey(files, {claims, options.file});
  }());

  CodeReport report{pipeline->program, {}, verdictOnCode(options, files, kernels, verdicts)};
  unsigned ids = 0;
  for (const auto &[kernel, survey] : llvm::zip_equal(kernels, surveys))
    report.functions.push_back(toFunction(*kernel, survey, ids));
  std::string text;
  llvm::raw_string_ostream os(text);
  if (options.format == "json")
    writeJson(os, report);
  else if (options.format == "html")
    writeHtml(os, report, pipeline->text);
  else
    writeText(os, report, options.everyReduction);
  return writeFiles({{options.output, text}}, session.inputs);
}

} // namespace bfly

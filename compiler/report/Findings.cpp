// The audit as text and as JSON.

#include "report/Findings.h"

#include "report/JsonRange.h"
#include "report/Report.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using llvm::formatv;

namespace bfly {
namespace {

constexpr int findingsSchema = 1;
constexpr size_t shortList = 60;

std::string describe(const Derivation &derived) {
  if (derived.constants == 0)
    return "accepts none of the constants tried, and is checked where it is used";
  std::string text = "maps " + toString(derived.inputs[0]);
  for (const Interval range : llvm::drop_begin(derived.inputs))
    text += " and " + toString(range);
  text += " into " + toString(derived.results);
  if (derived.factor != 1)
    text += " with the factor " + std::to_string(derived.factor);
  if (const std::string &constant = derived.routine->constantName; !constant.empty())
    text += ", for " + countOf(derived.constants, "value") + " of " + constant;
  return text + (derived.byEnumeration ? ", by enumeration" : ", by algebra");
}

std::vector<std::string> reducersOf(const Finding &finding, const Program &program) {
  std::vector<std::string> names;
  for (const RoutineId id : finding.reducers)
    names.push_back(program.routines[id].name);
  return names;
}

/// Whether the finding is in a transform whose 1/n went into its twiddles, where the code that the
/// program describes may not have it.
bool mayLackRescale(const Finding &finding, const PlacedKernel &placed) {
  const Stage &stage = placed.network->stages[finding.stage];
  auto gains = [](const TransformStep &step) { return step.gain != 1; };
  return stage.kind == Stage::Level &&
         llvm::any_of(placed.program->transforms, [&](const auto &transform) {
           return transform->name == stage.name && !transform->rescales() &&
                  llvm::any_of(transform->steps, gains);
         });
}

constexpr llvm::StringLiteral rescaleAdvice =
    "1/n is folded into the twiddles here; if the code multiplies every word by it, write "
    "'rescale;' at that step of the transform";

void writeAudit(llvm::raw_ostream &os, const CheckReport &report, const KernelAudit &audit) {
  auto count = [&](Finding::Kind kind) {
    return llvm::count_if(audit.findings,
                          [&](const auto &pair) { return pair.first.kind == kind; });
  };
  os << formatv("{0}: {1} missing, {2} needless, {3} right\n", audit.kernel->name,
                count(Finding::Missing), count(Finding::Needless), count(Finding::Right));
  for (const auto &[finding, placed] : audit.findings) {
    os << "  line " << report.sources.line(finding.loc) << ": "
       << describe(finding, *placed, report.inFull).message << "\n";
    if (finding.kind != Finding::Missing)
      continue;
    os << (finding.witness ? describeInputs(*audit.kernel, *finding.witness, "    fails for ")
                           : "    no failing input found: only the bound asks for it\n");
    if (mayLackRescale(finding, *placed))
      os << "    " << rescaleAdvice << "\n";
  }
}

llvm::json::Value toJson(const Derivation &derived, const Sources &sources) {
  const Routine &routine = *derived.routine;
  llvm::json::Array inputs;
  for (const Interval range : derived.inputs)
    inputs.push_back(toJson(range));
  return llvm::json::Object{{"name", routine.name},
                            {"kind", toString(routine.kind)},
                            {"line", sources.line(routine.loc)},
                            {"inputs", std::move(inputs)},
                            {"range", toJson(derived.results)},
                            {"factor", derived.factor},
                            {"constants", derived.constants},
                            {"proof", derived.byEnumeration ? "enumeration" : "algebra"}};
}

llvm::json::Value toJson(const Finding &finding, const PlacedKernel &placed,
                         const Sources &sources) {
  static constexpr const char *kinds[] = {"missing", "needless", "right"};
  return llvm::json::Object{{"kind", kinds[finding.kind]},
                            {"line", sources.line(finding.loc)},
                            {"stage", toString(placed.network->stages[finding.stage])},
                            {"reducers", reducersOf(finding, *placed.program)},
                            {"indices", describeIndices(finding.indices, SIZE_MAX)},
                            {"coefficients", finding.indices.size()},
                            {"message", describe(finding, placed, true).message},
                            {"witness", finding.witness}};
}

} // namespace

Diagnostic describe(const Finding &finding, const PlacedKernel &placed, bool inFull) {
  const Program &program = *placed.program;
  const std::string stage = toString(placed.network->stages[finding.stage]);
  const std::string indices = describeIndices(finding.indices, inFull ? SIZE_MAX : shortList);
  const std::string coefficients = countOf(finding.indices.size(), "coefficient");
  if (finding.kind == Finding::Missing) {
    std::string message = formatv("missing reduction at {0}, on {1} [{2}]: {3}", stage,
                                  coefficients, indices, finding.reason);
    std::string fix = "reduce them with " + llvm::join(reducersOf(finding, program), " and then ");
    if (finding.limit) {
      const std::string &name = program.routines[*finding.limit].name;
      message += ", which is the input limit of " + name;
      fix += ", or declare a wider input for " + name;
    }
    if (mayLackRescale(finding, placed))
      fix += "; or write 'rescale;' where the code multiplies every word by 1/n";
    return {finding.loc, message, fix};
  }

  const Routine &reducer = program.routines[finding.reducers[0]];
  if (finding.kind == Finding::Right)
    return {finding.loc, formatv("{0} at {1} is needed, on {2}", reducer.name, stage, coefficients),
            ""};
  const int64_t operations = llvm::count_if(
      reducer.nodes, [](const WordNode &node) { return node.kind == WordNode::Operation; });
  return {finding.loc,
          formatv("needless {0} at {1}, on {2} of its {3} [{4}]: it costs {5}", reducer.name, stage,
                  finding.indices.size(), countOf(finding.written, "coefficient"), indices,
                  countOf(operations * finding.indices.size(), "word operation")),
          ""};
}

void writeText(llvm::raw_ostream &os, const CheckReport &report) {
  for (const Derivation &derived : report.routines)
    os << toString(derived.routine->kind) << " " << derived.routine->name << ": "
       << describe(derived) << "\n";
  for (const KernelAudit &audit : report.kernels)
    if (audit.isAudited)
      writeAudit(os, report, audit);
    else
      os << audit.kernel->name << ": placed by the compiler, so there is nothing to audit\n";
}

void writeJson(llvm::raw_ostream &os, const CheckReport &report) {
  llvm::json::Array routines, kernels;
  for (const Derivation &derived : report.routines)
    routines.push_back(toJson(derived, report.sources));
  for (const KernelAudit &audit : report.kernels) {
    llvm::json::Array findings;
    for (const auto &[finding, placed] : audit.findings)
      findings.push_back(toJson(finding, *placed, report.sources));
    kernels.push_back(llvm::json::Object{{"name", audit.kernel->name},
                                         {"audited", audit.isAudited},
                                         {"findings", std::move(findings)}});
  }
  os << formatv("{0:2}\n", llvm::json::Value(llvm::json::Object{{"schema", findingsSchema},
                                                                {"name", report.program.name},
                                                                {"routines", std::move(routines)},
                                                                {"kernels", std::move(kernels)}}));
}

} // namespace bfly

#include "report/Report.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace bfly {

Diagnostic describe(const Finding &finding, const Program &program, const PlacedKernel &placed) {
  const Routine &reducer = program.routines[finding.reducer];
  const std::string stage = toString(placed.network.stages[finding.stage]);
  const std::string indices = describeIndices(finding.indices, 60);
  const std::string coefficients = countOf(finding.indices.size(), "coefficient");
  if (finding.kind == Finding::Missing)
    return {finding.loc,
            llvm::formatv("missing reduction at {0}, on {1} [{2}]: {3}", stage, coefficients,
                          indices, finding.reason),
            "reduce them with " + reducer.name};
  if (finding.kind == Finding::Right)
    return {finding.loc,
            llvm::formatv("{0} at {1} is needed, on {2}", reducer.name, stage, coefficients), ""};

  int64_t operations = llvm::count_if(
      reducer.nodes, [](const WordNode &node) { return node.kind == WordNode::Operation; });
  return {finding.loc,
          llvm::formatv("needless {0} at {1}, on {2} of its {3} [{4}]: it costs {5}", reducer.name,
                        stage, finding.indices.size(), countOf(finding.written, "coefficient"),
                        indices, countOf(operations * finding.indices.size(), "word operation")),
          ""};
}

} // namespace bfly

// Evaluates a butterfly's factors for one twiddle.

#include "ir/Butterfly.h"

#include "ir/Modular.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly {

bool Butterfly::isPlain() const {
  return llvm::none_of(nodes,
                       [](const ResidueNode &node) { return node.kind == ResidueNode::Reduce; });
}

llvm::Expected<std::vector<int64_t>> factorsOf(const Butterfly &butterfly, int64_t twiddle,
                                               int64_t unity, int64_t q) {
  BFLY_TRY(auto values, butterfly.formula.evaluate({twiddle, unity}));
  std::vector<int64_t> factors(butterfly.nodes.size());
  for (auto [node, factor] : llvm::zip(butterfly.nodes, factors))
    if (node.kind == ResidueNode::Scale)
      factor = modulo(static_cast<int64_t>(values[node.factor] % q), q);
  return factors;
}

} // namespace bfly

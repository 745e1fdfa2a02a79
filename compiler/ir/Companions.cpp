// Computes companions, and finds where a routine would compute one.

#include "ir/Companions.h"

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/STLExtras.h"

namespace bfly {

int64_t companionFactor(const Program &program) {
  const llvm::APInt q(program.word.bits, program.ring.q);
  return static_cast<int64_t>(q.multiplicativeInverse().getZExtValue());
}

void fillCompanions(const Program &program, const Type &type,
                    llvm::MutableArrayRef<int64_t> words) {
  if (type.form != Type::WithCompanions)
    return;
  const size_t n = program.ring.n;
  const Word factor = companionFactor(program);
  for (size_t p = 0; p < words.size(); ++p)
    if (p / n % 2 == 1)
      words[p] = type.word.read(static_cast<Word>(words[p - n]) * factor, type.range);
}

CompanionSet companionsAt(const Network &network, NodeId id) {
  CompanionSet found = 0;
  for (auto [position, operand] : llvm::enumerate(network.nodes[id].operands))
    if (const Node &source = network.nodes[operand];
        source.loads() && network.buffers[source.access.buffer].companionDistance != 0)
      found |= 1U << position;
  return found;
}

std::optional<unsigned> companionInput(const Program &program, const Routine &routine,
                                       unsigned node, CompanionSet inputs) {
  const WordNode &product = routine.nodes[node];
  if (inputs == 0 || product.kind != WordNode::Operation || product.op != WordOp::MulLow)
    return std::nullopt;
  for (const unsigned side : {0, 1}) {
    const WordNode &word = routine.nodes[product.operands[side]];
    const WordNode &factor = routine.nodes[product.operands[1 - side]];
    if (word.kind != WordNode::Input || (inputs >> word.input & 1) == 0 ||
        factor.kind != WordNode::Constant)
      continue;
    if (const std::optional<Integer> value = routine.formula.known(factor.constant);
        value && (*value - companionFactor(program)) % product.type.modulus() == 0)
      return word.input;
  }
  return std::nullopt;
}

llvm::SmallVector<unsigned, 2> companionNodes(const Program &program, const Routine &routine,
                                              CompanionSet inputs) {
  llvm::SmallVector<unsigned, 2> nodes;
  for (unsigned node = 0; node < routine.nodes.size(); ++node)
    if (companionInput(program, routine, node, inputs))
      nodes.push_back(node);
  return nodes;
}

} // namespace bfly

// Appends, shares and prunes nodes.

#include "front/WordGraph.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly {

unsigned WordGraph::add(const WordNode &node) {
  auto key = [](const WordNode &n) {
    return std::tie(n.kind, n.type, n.input, n.constant, n.op, n.operands);
  };
  const std::optional<Integer> value =
      node.kind == WordNode::Constant ? formula.known(node.constant) : std::nullopt;
  for (auto [index, other] : llvm::enumerate(nodes))
    if (key(node) == key(other) || (value && node.type == other.type && value == valueOf(index)))
      return index;
  nodes.push_back(node);
  return nodes.size() - 1;
}

unsigned WordGraph::constant(Formula::Id value, llvm::SMLoc loc) {
  return add({.kind = WordNode::Constant, .type = word, .constant = value, .loc = loc});
}

unsigned WordGraph::apply(WordOp op, llvm::ArrayRef<unsigned> operands, llvm::SMLoc loc) {
  return add({.kind = WordNode::Operation,
              .type = word,
              .op = op,
              .operands = {operands.begin(), operands.end()},
              .loc = loc});
}

std::optional<Integer> WordGraph::valueOf(unsigned node) const {
  return nodes[node].kind == WordNode::Constant ? formula.known(nodes[node].constant)
                                                : std::nullopt;
}

std::pair<unsigned, Word> WordGraph::asMultiple(unsigned node) const {
  const WordNode &product = nodes[node];
  if (product.kind == WordNode::Operation && product.op == WordOp::MulLow)
    for (const unsigned side : {0, 1})
      if (const std::optional<Integer> factor = valueOf(product.operands[side])) {
        const auto [base, sofar] = asMultiple(product.operands[1 - side]);
        return {base, word.read(sofar * static_cast<Word>(*factor), 0)};
      }
  return {node, 1};
}

bool WordGraph::areEqual(unsigned a, unsigned b) const { return asMultiple(a) == asMultiple(b); }

void WordGraph::finishWith(unsigned result) {
  std::vector<bool> live(result + 1);
  live[result] = true;
  for (unsigned index = result + 1; index-- > 0;)
    for (const unsigned operand : nodes[index].operands)
      live[operand] = live[operand] || live[index];

  std::vector<WordNode> kept;
  std::vector<unsigned> moved;
  for (auto [isLive, node] : llvm::zip(live, nodes)) {
    moved.push_back(kept.size());
    if (!isLive)
      continue;
    for (unsigned &operand : node.operands)
      operand = moved[operand];
    kept.push_back(node);
  }
  nodes = std::move(kept);
}

} // namespace bfly

// Keeps each node once, and evaluates nodes on real words.

#include "verify/machine/Graph.h"

#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/STLExtras.h"

namespace bfly::verify {
namespace {

using Key = std::tuple<uint32_t, uint64_t, uint64_t>;

Key keyOf(const Node &node) {
  auto [a, b, c, d] = node.operands;
  if (node.kind == Node::Compute && commutes(node.op) && a > b)
    std::swap(a, b);
  return {uint32_t(node.op) << 8 | node.kind, uint64_t{a} << 32 | b, uint64_t{c} << 32 | d};
}

/// Both words, mod 2^64.
uint64_t evaluateDouble(const Node &node, llvm::ArrayRef<Word> words, Width width) {
  auto at = [&](unsigned operand) { return uint64_t{words[node.operands[operand]]}; };
  auto product = [&](unsigned term) {
    return uint64_t(width.asSigned(at(term)) * width.asSigned(at(term + 2)));
  };
  if (node.kind == Node::MultiplyPairs)
    return product(0) + product(1);
  const uint64_t x = at(1) << width.bits | at(0), y = at(3) << width.bits | at(2);
  return node.op == Op::Add ? x + y : x - y;
}

} // namespace

bool commutes(Op op) {
  return isMultiply(op) || llvm::is_contained({Op::Add, Op::And, Op::Or, Op::Xor, Op::Equal,
                                               Op::MinS, Op::MinU, Op::MaxS, Op::MaxU},
                                              op);
}

NodeId Graph::intern(Node node) {
  for (const NodeId operand : node.uses())
    node.time = std::max(node.time, nodes[operand].time);
  const auto key = keyOf(node);
  // The map keeps the greatest numbers for its own use. After a collision, the next hash is tried.
  constexpr uint32_t hashes = 1U << 31;
  for (uint32_t hash = llvm::hash_value(key) % hashes;; hash = (hash + 1) % hashes) {
    const auto [entry, isNew] = known.try_emplace(hash, nodes.size());
    if (isNew)
      nodes.push_back(node);
    if (isNew && node.isDouble())
      nodes.push_back({Node::High, node.op, {entry->second}, node.source, node.time});
    if (keyOf(nodes[entry->second]) == key)
      return entry->second;
  }
}

std::vector<bool> Graph::reach(llvm::ArrayRef<NodeId> roots) const {
  std::vector<bool> reached(nodes.size());
  for (const NodeId root : roots)
    reached[root] = true;
  for (NodeId id = nodes.size(); id-- > 0;)
    if (reached[id])
      for (const NodeId operand : nodes[id].uses())
        reached[operand] = true;
  return reached;
}

Word Graph::evaluate(NodeId id, llvm::ArrayRef<Word> words) const {
  const Node &node = nodes[id];
  if (node.kind == Node::Compute)
    return width.evaluate(node.op, words[node.operands[0]], words[node.operands[1]]);
  if (node.kind == Node::High)
    return width.wrap(evaluateDouble(nodes[id - 1], words, width) >> width.bits);
  return node.isDouble() ? width.wrap(evaluateDouble(node, words, width)) : node.operands[0];
}

std::vector<Word> Graph::evaluate(llvm::ArrayRef<std::vector<Word>> inputs) const {
  std::vector<Word> words(nodes.size());
  for (const auto &[id, node] : llvm::enumerate(nodes))
    words[id] =
        node.kind == Node::Input ? inputs[node.operands[0]][node.operands[1]] : evaluate(id, words);
  return words;
}

} // namespace bfly::verify

// Appending nodes. A sum or a product with a known zero makes no node.

#include "layout/Dataflow.h"

#include "ir/Modular.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly {

void Dataflow::rewrite(llvm::function_ref<NodeId(NodeId, Node)> visit) {
  std::vector<Node> old = std::exchange(network.nodes, {});
  network.nodes.reserve(old.size());
  std::vector<NodeId> moved;
  moved.reserve(old.size());
  for (auto [id, node] : llvm::enumerate(old)) {
    for (NodeId &operand : node.operands)
      operand = moved[operand];
    moved.push_back(visit(id, std::move(node)));
  }
}

NodeId Dataflow::append(Node node) {
  network.nodes.push_back(std::move(node));
  return network.nodes.size() - 1;
}

unsigned Dataflow::addTemporary(unsigned words, std::optional<int64_t> scale) {
  const size_t number = network.buffers.size() - network.orders.size();
  network.buffers.push_back({Buffer::Temporary, "tmp" + std::to_string(number), words, word});
  scales.push_back(scale);
  return network.buffers.size() - 1;
}

NodeId Vectors::get(unsigned base) const {
  auto found = find(base);
  return found == end() ? zero : found->second;
}

void Vectors::set(unsigned base, NodeId value) {
  if (value != zero)
    (*this)[base] = value;
}

NodeBuilder::NodeBuilder(Dataflow &flow, const Step &step, int64_t q)
    : flow(flow), step(step), q(q), lanes(flow.network.lanes),
      summation(lanes > 1 ? step.summation : Summation::InWords) {
  beginStep();
}

void NodeBuilder::beginStep() {
  ExpandedStep &expanded = flow.steps.emplace_back();
  expanded.isLevel = step.kind == Step::Level;
  expanded.rounds = step.rounds;
}

NodeId NodeBuilder::add(Node::Kind kind, llvm::ArrayRef<NodeId> operands, unsigned base) {
  Node node;
  node.kind = kind;
  node.word = flow.word;
  node.isDouble = kind != Node::Narrow && !operands.empty() && (*this)[operands[0]].isDouble;
  node.operands.assign(operands.begin(), operands.end());
  node.step = flow.steps.size() - 1;
  node.stage = step.stage;
  node.loc = step.loc;
  node.indices = indicesOf(step.lanes, base);
  return flow.append(std::move(node));
}

NodeId NodeBuilder::plus(NodeId a, NodeId b, unsigned base) {
  return a == zero ? b : b == zero ? a : add(Node::Add, {a, b}, base);
}

NodeId NodeBuilder::minus(NodeId a, NodeId b, unsigned base) {
  if (a == zero)
    return relabel(b, [](unsigned) { return -1; }, base);
  return b == zero ? a : add(Node::Sub, {a, b}, base);
}

NodeId NodeBuilder::times(NodeId a, NodeId b, unsigned base) {
  return a == zero || b == zero ? zero : add(Node::Mul, {a, b}, base);
}

NodeId NodeBuilder::timesDouble(NodeId a, NodeId b, unsigned base) {
  const NodeId product = times(a, b, base);
  if (product != zero)
    (*this)[product].isDouble = true;
  return product;
}

NodeId NodeBuilder::narrow(NodeId value, unsigned base) {
  return value == zero ? zero : add(Node::Narrow, value, base);
}

NodeId NodeBuilder::shuffle(llvm::ArrayRef<NodeId> operands,
                            llvm::function_ref<unsigned(unsigned)> pick, unsigned base) {
  const NodeId id = add(Node::Shuffle, operands, base);
  for (unsigned lane = 0; lane < lanes; ++lane)
    (*this)[id].mask.push_back(static_cast<int>(pick(lane)));
  return id;
}

NodeId NodeBuilder::sum(llvm::ArrayRef<NodeId> terms, unsigned base) {
  if (terms.size() < 2)
    return terms.empty() ? zero : terms[0];
  const NodeId left = sum(terms.take_front(terms.size() / 2), base);
  return plus(left, sum(terms.drop_front(terms.size() / 2), base), base);
}

NodeId NodeBuilder::withFactors(Node::Kind kind, llvm::ArrayRef<NodeId> operands,
                                FactorOfIndex factor, unsigned base) {
  if (llvm::is_contained(operands, zero))
    return zero;
  const NodeId id = add(kind, operands, base);
  Node &node = (*this)[id];
  node.factors.reserve(lanes);
  for (unsigned index : node.indices)
    node.factors.push_back(modulo(factor(index), q));
  return id;
}

NodeId NodeBuilder::scale(NodeId value, FactorOfIndex factor, unsigned base) {
  return withFactors(Node::Scale, value, factor, base);
}

NodeId NodeBuilder::relabel(NodeId value, FactorOfIndex factor, unsigned base) {
  return withFactors(Node::Copy, value, factor, base);
}

NodeId NodeBuilder::constant(FactorOfIndex value, unsigned base) {
  return withFactors(Node::Constant, {}, value, base);
}

NodeId NodeBuilder::wrap(NodeId value, unsigned base) {
  return scale(value, [&](unsigned index) { return step.constants[index / step.degree]; }, base);
}

NodeId NodeBuilder::materialise(const Vectors &polynomial, unsigned base) {
  if (NodeId value = polynomial.get(base); value != zero)
    return value;
  // Each 0 comes from a different vector, so that they do not all join one block.
  const NodeId any = polynomial.lower_bound(base % (polynomial.rbegin()->first + 1))->second;
  return scale(any, [](unsigned) { return 0; }, base);
}

} // namespace bfly

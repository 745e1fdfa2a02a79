#include "layout/Convolution.h"

namespace bfly {
namespace {

/// Enough products in each iteration to hide the latency of reducing the running sum.
constexpr unsigned termsPerIteration = 8;

} // namespace

std::vector<Sink> extensionSinks(const Step &product, unsigned extended, const Ring &ring) {
  BitPositions positions;
  for (unsigned bit = 0; bit < ring.indexBits(); ++bit)
    positions.push_back(bit < product.leafBits ? bit : bit + 1);
  return {{extended, positions, 0, &product.factors[1], product.stage},
          {extended, positions, 1U << product.leafBits, &product.factors[0], product.stage}};
}

void buildConvolution(const Step &product, unsigned left, unsigned extended, unsigned result,
                      const Ring &ring, Network &network) {
  const int64_t degree = int64_t{1} << product.leafBits, lanes = network.lanes;
  const int64_t unroll = termsPerIteration;
  Pass &pass = network.passes.emplace_back();
  pass.begin = pass.end = network.nodes.size();
  pass.uniform = true;
  for (int64_t trips : {ring.n / degree, degree / lanes, degree / unroll})
    pass.trips.push_back(trips);

  auto add = [&](Node::Kind kind, llvm::ArrayRef<NodeId> operands, Access access = {}) {
    Node node;
    node.kind = kind;
    node.operands.assign(operands.begin(), operands.end());
    node.access = std::move(access);
    node.stage = product.stage;
    node.loc = product.loc;
    for (unsigned i = 0; i < ring.n; ++i)
      node.indices.push_back(i);
    return appendNode(network, std::move(node));
  };
  llvm::SmallVector<NodeId, termsPerIteration> terms;
  for (int64_t i = 0; i < unroll; ++i) {
    NodeId a = add(Node::Broadcast, {}, {left, i, {degree, 0, unroll}});
    NodeId e = add(Node::Load, {}, {extended, degree - i, {2 * degree, lanes, -unroll}});
    terms.push_back(add(Node::Mul, {e, a}));
  }
  NodeId part = sumOf(terms, [&](NodeId x, NodeId y) { return add(Node::Add, {x, y}); });
  // Storing every running sum costs little, and keeps the pass a plain nest of loops.
  add(Node::Store, add(Node::Accumulate, part), {result, 0, {degree, lanes, 0}});
}

} // namespace bfly

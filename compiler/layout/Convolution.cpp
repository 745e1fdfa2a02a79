// Stores both factors, builds the loop over them, and sums the products that it leaves in memory.

#include "layout/Convolution.h"

#include "layout/Memory.h"

#include "llvm/ADT/STLExtras.h"

#include "layout/DoubleProducts.h"
#include <numeric>

namespace bfly {
namespace {

/// Enough products in each iteration to hide the latency of reducing the running sum.
constexpr unsigned termsPerIteration = 8;
/// A sum in double words is narrowed in each iteration, which takes as long as four of its terms.
constexpr unsigned doubleTermsPerIteration = 32;

void buildLoop(NodeBuilder &builder, unsigned left, unsigned extended, unsigned result) {
  const Step &step = builder.step;
  const int64_t degree = step.degree, lanes = builder.lanes;
  const bool isDouble = builder.summation != Summation::InWords;
  const int64_t together = builder.summation == Summation::InPairs ? 2 : 1;
  int64_t unroll = isDouble ? doubleTermsPerIteration : termsPerIteration;
  while (degree % unroll != 0)
    unroll -= together;
  builder.beginStep();
  Pass &pass = builder.flow.steps.back().loop.emplace();
  pass.uniform = true;
  for (int64_t trips : {step.length / degree, degree / lanes, degree / unroll})
    pass.trips.push_back(trips);

  const size_t first = builder.flow.network.nodes.size();
  auto access = [&](Node::Kind kind, llvm::ArrayRef<NodeId> operands, Access where) {
    const NodeId id = builder.add(kind, operands, 0);
    builder[id].access = std::move(where);
    return id;
  };
  llvm::SmallVector<NodeId, termsPerIteration> terms;
  auto shifted = [&](int64_t i) {
    return access(Node::Load, {}, {extended, degree - i, {2 * degree, lanes, -unroll}});
  };
  for (int64_t i = 0; i < unroll; i += together) {
    const NodeId a = access(Node::Broadcast, {}, {left, i, {degree, 0, unroll}}), e = shifted(i);
    builder[a].period = together;
    terms.push_back(together == 2 ? multiplyPairs(builder, a, shifted(i + 1), e, 0)
                    : isDouble    ? builder.timesDouble(a, e, 0)
                                  : builder.times(e, a, 0));
  }
  // Storing every running sum costs little, and keeps the pass a plain nest of loops.
  const NodeId sum = builder.add(Node::Accumulate, builder.sum(terms, 0), 0);
  access(Node::Store, isDouble ? builder.narrow(sum, 0) : sum, {result, 0, {degree, lanes, 0}});

  for (Node &node : llvm::drop_begin(builder.flow.network.nodes, first)) {
    node.indices.resize(step.length);
    std::iota(node.indices.begin(), node.indices.end(), 0);
  }
}

/// Returns the buffer that holds the product.
unsigned convolve(NodeBuilder &builder, const Vectors &a, const Vectors &b, int64_t productFactor) {
  const unsigned length = builder.step.length, degree = builder.step.degree;
  Dataflow &flow = builder.flow;
  const unsigned left = flow.addTemporary(length), extended = flow.addTemporary(2 * length);
  builder.beginStep();
  for (unsigned base = 0; base < length; base += builder.lanes) {
    NodeId value = builder.materialise(a, base);
    // Neighbours in e rise where those in a fall, so a pair of a is stored the other way round.
    if (builder.summation == Summation::InPairs)
      value = builder.shuffle(value, [](unsigned lane) { return lane ^ 1; }, base);
    store(builder, value, left, base, base);
  }
  builder.beginStep();
  for (unsigned base = 0; base < length; base += builder.lanes) {
    const NodeId value = builder.materialise(b, base);
    const unsigned offset = base + base / degree * degree;
    store(builder, builder.wrap(value, base), extended, offset, base);
    store(builder, value, extended, offset + degree, base);
  }
  const unsigned result = flow.addTemporary(length, productFactor);
  buildLoop(builder, left, extended, result);
  return result;
}

} // namespace

Vectors expandConvolution(NodeBuilder &builder, llvm::ArrayRef<const Vectors *> operands,
                          int64_t productFactor) {
  std::vector<unsigned> products;
  products.reserve(builder.step.products.size());
  for (const Step::Factors &term : builder.step.products)
    products.push_back(
        convolve(builder, *operands[term.left], *operands[term.right], productFactor));
  builder.beginStep();
  Vectors result;
  for (unsigned base = 0; base < builder.step.length; base += builder.lanes) {
    llvm::SmallVector<NodeId, 4> terms;
    for (unsigned buffer : products)
      terms.push_back(load(builder, buffer, base, base));
    result[base] = builder.sum(terms, base);
  }
  return result;
}

} // namespace bfly

#include "layout/Layout.h"

#include "layout/Lanes.h"
#include "layout/Passes.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly {
namespace {

/// Lanes take as many index bits as fit, and leave room for those that must tell vectors apart.
unsigned laneBitsFor(const Step &step, unsigned indexBits, unsigned most) {
  if (step.kind == Step::Product && !step.isConvolution())
    most = std::min(most, indexBits - step.leafBits);
  for (const Step &operand : step.operands)
    most = laneBitsFor(operand, indexBits, most);
  return most;
}

Order orderOf(const BitPositions &positions) {
  Order order(size_t{1} << positions.size());
  for (unsigned index = 0; index < order.size(); ++index)
    order[addressOf(index, positions)] = index;
  return order;
}

} // namespace

Network layOut(const Program &program, const Kernel &kernel, const LayoutOptions &options) {
  const unsigned indexBits = program.ring.indexBits();
  const Target *target = options.target;
  auto planner = [&](unsigned laneBits) {
    return LanePlanner(indexBits, laneBits,
                       target ? target->shuffles(laneBits, program.word)
                              : std::vector<BitShuffle>());
  };
  const unsigned widest =
      target ? std::min(llvm::Log2_32(target->lanes(program.word)), indexBits - 1) : 0;

  Network network;
  std::vector<BitPositions> positions;
  auto addBuffer = [&](Buffer::Kind kind, const std::string &name, const Type &type) {
    // A private order depends on the basis and the target alone, so kernels agree on it.
    positions.push_back(positionsWith(
        type.anyOrder ? planner(widest).cheapestAfter(type.basis.levels) : Lanes(), indexBits));
    network.buffers.push_back({kind, name, program.ring.n});
    network.orders.push_back(orderOf(positions.back()));
  };
  addBuffer(Buffer::Output, "out", kernel.result);
  for (const Argument &argument : kernel.arguments)
    addBuffer(Buffer::Argument, argument.name, argument.type);

  Step root = buildSteps(program, kernel, options.productFactor, positions, network.stages);
  unsigned laneBits = laneBitsFor(root, indexBits, widest);
  network.lanes = 1U << laneBits;
  planner(laneBits).insertShuffles(root, positions[0]);

  // A block that fills the registers keeps the most work in flight, even if it spills a little.
  BlockSize size{indexBits, indexBits};
  if (target)
    size = {laneBits + llvm::Log2_32(target->registers / 2),
            laneBits + llvm::Log2_32(target->registers)};
  buildPasses(root, positions[0], program.ring, size, network);
  return network;
}

} // namespace bfly

#include "layout/Passes.h"

#include "layout/Block.h"
#include "layout/Convolution.h"
#include "layout/Lanes.h"

#include "llvm/ADT/STLExtras.h"

#include <bit>

namespace bfly {
namespace {

unsigned bitsOf(const Step &step) {
  unsigned bits = 0;
  for (unsigned bit : step.lanes)
    bits |= 1U << bit;
  if (step.kind == Step::Level)
    bits |= 1U << step.bit;
  if (step.kind == Step::Product)
    bits |= (1U << step.leafBits) - 1;
  return bits;
}

unsigned activeBits(const Step &step) {
  unsigned bits = bitsOf(step);
  for (const Step &operand : step.operands)
    bits |= activeBits(operand);
  return bits;
}

bool hasLevel(const Step &step) {
  return step.kind == Step::Level || llvm::any_of(step.operands, hasLevel);
}

/// The bits whose places differ between two orders.
unsigned movedBits(const BitPositions &a, const BitPositions &b) {
  unsigned bits = 0;
  for (unsigned bit = 0; bit < a.size(); ++bit)
    bits |= (a[bit] != b[bit]) << bit;
  return bits;
}

class PassCutter {
public:
  PassCutter(const Ring &ring, BlockSize size, Network &network)
      : ring(ring), size(size), network(network) {}

  void run(Step &root, const BitPositions &output) {
    fuse(root);
    // If the output is an argument, an iteration may overwrite only words that it has read.
    unsigned active = activeBits(root);
    for (const Step *read : readsOf(root))
      if (network.buffers[read->buffer].kind == Buffer::Argument)
        active |= movedBits(read->positions, output);
    buildBlock(root, padded(active), {Sink{0, output}}, ring, network);
  }

private:
  /// Builds passes for the parts of a step that do not fit one block, and reads their results.
  void fuse(Step &step) {
    for (Step &operand : step.operands) {
      fuse(operand);
      // Two transforms at once would need twice the registers.
      if (&operand != &step.operands.back() && hasLevel(operand))
        spill(operand);
    }
    if (step.isConvolution())
      return convolve(step);
    if (static_cast<unsigned>(std::popcount(activeBits(step))) > size.most)
      for (Step &operand : step.operands)
        spill(operand);
  }

  /// Small blocks take in idle bits, so that there is independent work to overlap.
  unsigned padded(unsigned active) const {
    for (unsigned bit = 0; bit < ring.indexBits(); ++bit)
      if (static_cast<unsigned>(std::popcount(active)) < size.least)
        active |= 1U << bit;
    return active;
  }

  void spill(Step &step) {
    if (step.kind == Step::Read)
      return;
    unsigned active = padded(activeBits(step));
    BitPositions positions = positionsWith(step.lanes, ring.indexBits());
    // Working in place needs each iteration to write the words that it read.
    std::optional<unsigned> buffer;
    for (const Step *read : readsOf(step))
      if (isTemporary(*read) && (movedBits(read->positions, positions) & ~active) == 0)
        buffer = read->buffer;
    if (!buffer)
      buffer = allocate(ring.n);
    buildBlock(step, active, {Sink{*buffer, positions}}, ring, network);
    replaceWithRead(step, *buffer);
  }

  /// The operands are staged by loops of one vector, which is where they can be reduced once
  /// and for all.
  void convolve(Step &product) {
    Step &left = product.operands[0], &right = product.operands[1];
    spill(left);
    spill(right);
    unsigned plain = allocate(ring.n), extended = allocate(2 * ring.n), result = allocate(ring.n);
    buildBlock(left, activeBits(left), {Sink{plain, positionsWith({}, ring.indexBits())}}, ring,
               network);
    buildBlock(right, activeBits(right), extensionSinks(product, extended, ring), ring, network);
    buildConvolution(product, plain, extended, result, ring, network);
    idle.insert(idle.end(), {plain, extended});
    replaceWithRead(product, result);
  }

  void replaceWithRead(Step &step, unsigned buffer) {
    for (const Step *read : readsOf(step))
      if (isTemporary(*read) && read->buffer != buffer)
        idle.push_back(read->buffer);
    step.kind = Step::Read;
    step.operands.clear();
    step.buffer = buffer;
    step.positions = positionsWith(step.lanes, ring.indexBits());
  }

  bool isTemporary(const Step &read) const {
    return network.buffers[read.buffer].kind == Buffer::Temporary;
  }

  unsigned allocate(unsigned words) {
    auto found = llvm::find_if(idle, [&](unsigned b) { return network.buffers[b].words == words; });
    if (found != idle.end()) {
      unsigned buffer = *found;
      idle.erase(found);
      return buffer;
    }
    network.buffers.push_back({Buffer::Temporary, "tmp" + std::to_string(temporaries++), words});
    return network.buffers.size() - 1;
  }

  const Ring &ring;
  BlockSize size;
  Network &network;
  std::vector<unsigned> idle;
  unsigned temporaries = 0;
};

} // namespace

void buildPasses(Step &root, const BitPositions &output, const Ring &ring, BlockSize size,
                 Network &network) {
  PassCutter(ring, size, network).run(root, output);
}

} // namespace bfly

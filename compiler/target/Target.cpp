#include "target/Target.h"

#include "target/Costs.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly {
namespace {

/// The fastest first.
constexpr Target table[] = {
    {"avx512", "x86-64", "+avx2,+avx512f,+avx512bw,+avx512vl", 512, 128, 32, Target::Pairs, true},
    {"avx2", "x86-64", "+avx2", 256, 128, 16, Target::Words, true},
    {"portable", "x86-64", "", 128, 128, 16, Target::Elements, false},
};

constexpr llvm::StringLiteral dispatch = "dispatch";

} // namespace

const Target &avx512() { return table[0]; }
const Target &avx2() { return table[1]; }
const Target &portable() { return table[2]; }

llvm::ArrayRef<const Target *> findTargets(llvm::StringRef name) {
  static const auto all = llvm::to_vector(llvm::make_pointer_range(table));
  for (const Target *const &target : all)
    if (target->name == name)
      return target;
  return name == dispatch ? llvm::ArrayRef(all) : llvm::ArrayRef<const Target *>();
}

std::vector<llvm::StringRef> targetNames() {
  return {avx2().name, avx512().name, portable().name, dispatch};
}

unsigned operationCost(WordOp op, WordType word) {
  const unsigned single = info(op).family == WordOpInfo::Multiply ? multiplyCost : simpleCost;
  if (word.bits <= 16)
    return single;
  // x86 has no high product of 32-bit words, and no saturation.
  const unsigned highProduct = 2 * multiplyCost + 3 * simpleCost;
  switch (op) {
  case WordOp::MulLow:
    // Intel's cores take two turns at it, and AMD's one.
    return 3 * multiplyCost / 2;
  case WordOp::MulHigh:
  case WordOp::MulHighUnsigned:
    return highProduct;
  case WordOp::MulHighRounded:
    return highProduct + 4 * simpleCost;
  case WordOp::SubUnsignedSaturated:
    return 2 * simpleCost;
  case WordOp::AddUnsignedSaturated:
    return 3 * simpleCost;
  case WordOp::AddSaturated:
  case WordOp::SubSaturated:
    return 7 * simpleCost;
  default:
    return single;
  }
}

unsigned routineCost(const Routine &routine, WordType word) {
  unsigned cost = 0;
  for (const WordNode &node : routine.nodes)
    if (node.kind == WordNode::Operation)
      cost += operationCost(node.op, word);
  return cost;
}

} // namespace bfly

// Translates the instructions that packing needs, on vectors of bytes, into operations on the words
// that hold them. A word is poison if any of its bytes is.

#include "verify/import/Importer.h"
#include "verify/import/Isas.h"

using namespace llvm;

namespace bfly::verify {

/// Byte i of the result is byte bytes[i] of x, or from `maxLanes` words on, of y. It is poison if
/// that is negative.
uint32_t Importer::pickBytes(uint32_t x, uint32_t y, ArrayRef<int> bytes) {
  const int size = width.bytes();
  uint32_t result = splat(0);
  for (int place = 0; place < size; ++place) {
    std::vector<int> lanes;
    Words distances, masks;
    for (size_t first = 0; first < bytes.size(); first += size) {
      const bool exists = first + place < bytes.size();
      const int byte = bytes[exists ? first + place : first];
      lanes.push_back(byte < 0 ? -1 : byte / size);
      distances.emplace_back(std::max(byte, 0) % size * 8);
      masks.emplace_back(exists ? UINT8_MAX : 0);
    }
    const uint32_t lowered = compute(Op::ShrU, pick(x, y, lanes), newVector(std::move(distances)));
    const uint32_t alone = compute(Op::And, lowered, newVector(std::move(masks)));
    result = compute(Op::Or, result, compute(Op::Shl, alone, splat(8 * place)));
  }
  return result;
}

bool Importer::importByteCall(const CallInst &call) {
  const Intrinsic::ID id =
      call.getCalledFunction() ? call.getIntrinsicID() : Intrinsic::not_intrinsic;
  if (id == Intrinsic::not_intrinsic || width.bits != 16)
    return false;
  auto operand = [&](unsigned index) { return vector(call.getArgOperand(index)); };
  auto with = [&](Op op, uint32_t x, int64_t constant) { return compute(op, x, splat(constant)); };

  if (someIsaLists(&Isa::bytePairProducts, Intrinsic::getBaseName(id))) {
    const uint32_t low = compute(Op::Mul, with(Op::And, operand(0), UINT8_MAX),
                                 with(Op::ShrS, with(Op::Shl, operand(1), 8), 8));
    const uint32_t high =
        compute(Op::Mul, with(Op::ShrU, operand(0), 8), with(Op::ShrS, operand(1), 8));
    compute(Op::AddSatS, low, high, vector(&call));
    return true;
  }
  if (!someIsaLists(&Isa::bytePacks, Intrinsic::getBaseName(id)))
    return false;
  auto clamp = [&](uint32_t x) { return with(Op::MinS, with(Op::MaxS, x, 0), UINT8_MAX); };
  constexpr unsigned wordsPerBlock = 8;
  std::vector<int> bytes;
  for (unsigned block = 0; block < wordsIn(call.getType()); block += wordsPerBlock)
    for (const unsigned first : {block, maxLanes + block})
      for (unsigned lane = first; lane < first + wordsPerBlock; ++lane)
        bytes.push_back(2 * lane);
  emit({.kind = Step::SpreadPoison,
        .result = vector(&call),
        .x = pickBytes(clamp(operand(0)), clamp(operand(1)), bytes),
        .lanes = 1});
  return true;
}

/// Returns whether it has dealt with the current instruction. Any other that makes a vector of
/// bytes is refused, since its elements are not whole words.
bool Importer::importBytes() {
  if (const auto *call = dyn_cast<CallInst>(current))
    return importByteCall(*call);
  if (!holdsBytes(current->getType()) || isa<PHINode>(current))
    return false;
  Step copy{.kind = Step::SpreadPoison, .result = vector(current), .lanes = 1};
  const auto *mix = dyn_cast<ShuffleVectorInst>(current);
  if (const auto *load = dyn_cast<LoadInst>(current)) {
    Step step = access(Step::Load, load->getPointerOperand(), load->getType(), load->getAlign());
    step.result = newVector();
    copy.x = emit(step);
  } else if (mix) {
    const int elements = cast<FixedVectorType>(mix->getOperand(0)->getType())->getNumElements();
    auto bytes = to_vector(mix->getShuffleMask());
    for (int &byte : bytes)
      byte += byte >= elements ? int(maxLanes * width.bytes()) - elements : 0;
    copy.x = pickBytes(vector(mix->getOperand(0)), vector(mix->getOperand(1)), bytes);
  } else if (require(isa<BitCastInst>(current) && !isMask(current->getOperand(0)->getType()),
                     "it computes on bytes")) {
    copy.x = vector(current->getOperand(0));
  }
  emit(copy);
  return true;
}

} // namespace bfly::verify

// Translates arithmetic on double words into operations on their halves. That is how IR spells a
// high product where it has no intrinsic. Steps for a half that nothing uses are pruned later.
//
// A value's halves may be read wherever the value is: their steps run when its instruction does,
// and their operands dominate it, so no register changes in between.

#include "verify/import/Importer.h"

#include "llvm/IR/Constants.h"

using namespace llvm;

namespace bfly::verify {
namespace {

unsigned elementsIn(const Value *value) {
  return cast<FixedVectorType>(value->getType())->getNumElements();
}

/// The value of every element, if they are equal constants.
std::optional<uint64_t> splatOf(const Value *value) {
  const auto *constant = dyn_cast<Constant>(value);
  const auto *element =
      constant ? dyn_cast_or_null<ConstantInt>(constant->getSplatValue()) : nullptr;
  return element ? std::optional(element->getZExtValue()) : std::nullopt;
}

} // namespace

bool Importer::isWide(const Type *type) const {
  const auto *fixed = dyn_cast<FixedVectorType>(type);
  return fixed && fixed->isIntOrIntVectorTy(2 * width.bits) && fixed->getNumElements() <= maxLanes;
}

Halves Importer::halvesOf(const Value *value) {
  if (const auto known = halves.find(value); known != halves.end())
    return known->second;
  if (const auto *constant = dyn_cast<Constant>(value)) {
    Words words, low, high;
    flatten(constant, words);
    Halves result{0, 0, true, true};
    for (size_t at = 0; at + 1 < words.size(); at += 2) {
      low.push_back(words[at]);
      high.push_back(words[at + 1]);
      const bool isNegative = width.asSigned(words[at].value_or(0)) < 0;
      result.isSigned &= high.back() == width.wrap(isNegative ? -1 : 0);
      result.isUnsigned &= high.back() == 0U;
    }
    result.low = newVector(std::move(low));
    result.high = newVector(std::move(high));
    return halves[value] = result;
  }
  const uint32_t words = vector(value);
  std::vector<int> low, high;
  for (unsigned element = 0; element < elementsIn(value); ++element) {
    low.push_back(2 * element);
    high.push_back(2 * element + 1);
  }
  return {pick(words, words, low), pick(words, words, high)};
}

// A zero half is computed from the other, so that it is poison along with it.
Halves Importer::extend(uint32_t low, bool isSigned) {
  return {low,
          isSigned ? compute(Op::ShrS, low, splat(width.bits - 1))
                   : compute(Op::And, low, splat(0)),
          isSigned, !isSigned};
}

Halves Importer::multiplyWide(const Halves &x, const Halves &y) {
  const bool areSigned = x.isSigned && y.isSigned;
  const bool areUnsigned = x.isUnsigned && y.isUnsigned;
  require((areSigned || areUnsigned) && (areSigned || !current->hasNoSignedWrap()) &&
              (areUnsigned || !current->hasNoUnsignedWrap()),
          "it multiplies double words that are not both extended words of its kind");
  Halves product{compute(Op::Mul, x.low, y.low),
                 compute(areSigned ? Op::MulHighS : Op::MulHighU, x.low, y.low)};
  if (areSigned)
    product.factors = {x.low, y.low};
  return product;
}

/// Adds or subtracts, as the current instruction does.
Halves Importer::addWide(const Halves &x, const Halves &y) {
  const bool adds = current->getOpcode() == Instruction::Add;
  const Op op = adds ? Op::Add : Op::Sub;
  const uint32_t low = compute(op, x.low, y.low);
  // A comparison gives -1 for a carry or a borrow.
  const uint32_t carry = compute(Op::GreaterU, adds ? x.low : y.low, adds ? low : x.low);
  Halves sum{low, compute(adds ? Op::Sub : Op::Add, compute(op, x.high, y.high), carry)};
  if (adds && x.factors && !x.isRounded && splatOf(current->getOperand(1)) == width.count() / 4) {
    sum.factors = x.factors;
    sum.isRounded = true;
  }
  require(!current->hasNoUnsignedWrap() && (sum.isRounded || !current->hasNoSignedWrap()),
          "a flag may make a word poison");
  return sum;
}

Halves Importer::shiftWide(const Halves &x) {
  const unsigned bits = width.bits;
  const uint64_t count = splatOf(current->getOperand(1)).value_or(0);
  const bool isExact = current->getOpcode() != Instruction::Shl && count <= bits && x.isShifted;
  if (!require(count > 0 && count < 2 * bits, "it shifts double words by other than a constant") ||
      !require(isExact || !current->hasPoisonGeneratingFlags(), "a flag may make a word poison"))
    return x;
  auto shift = [&](Op op, uint32_t word, unsigned by) {
    return by == 0 ? word : compute(op, word, splat(by));
  };
  // The bits from `from` up of the double word, for 0 < from < bits.
  auto middle = [&](unsigned from) {
    return compute(Op::Add, shift(Op::Shl, x.high, bits - from), shift(Op::ShrU, x.low, from));
  };

  if (current->getOpcode() == Instruction::Shl && count >= bits)
    return {compute(Op::And, x.low, splat(0)), shift(Op::Shl, x.low, count - bits), false, false,
            true};
  if (current->getOpcode() == Instruction::Shl)
    return {shift(Op::Shl, x.low, count), middle(bits - count)};
  const Op op = current->getOpcode() == Instruction::AShr ? Op::ShrS : Op::ShrU;
  if (count >= bits)
    return extend(shift(op, x.high, count - bits), op == Op::ShrS);
  return {x.isRounded && count == bits - 1
              ? compute(Op::MulRound, x.factors->first, x.factors->second)
              : middle(count),
          shift(op, x.high, count)};
}

/// Gives nothing for an instruction that only moves double words, or treats their halves alike.
std::optional<Halves> Importer::computeWide() {
  auto operand = [&](unsigned index) { return halvesOf(current->getOperand(index)); };
  switch (current->getOpcode()) {
  case Instruction::SExt:
  case Instruction::ZExt:
    require(current->getOperand(0)->getType()->isIntOrIntVectorTy(width.bits) &&
            !current->hasPoisonGeneratingFlags());
    return extend(vector(current->getOperand(0)), isa<SExtInst>(current));
  case Instruction::And:
    if (splatOf(current->getOperand(1)) != width.count() - 1)
      return std::nullopt;
    return extend(operand(0).low, false);
  case Instruction::Mul:
    return multiplyWide(operand(0), operand(1));
  case Instruction::Add:
  case Instruction::Sub:
    return addWide(operand(0), operand(1));
  case Instruction::Shl:
  case Instruction::LShr:
  case Instruction::AShr:
    return shiftWide(operand(0));
  default:
    return std::nullopt;
  }
}

/// Returns whether the current instruction is one on double words.
bool Importer::importWide() {
  if (isa<TruncInst>(current) && isWide(current->getOperand(0)->getType())) {
    const Halves x = halvesOf(current->getOperand(0));
    require(current->getType()->isIntOrIntVectorTy(width.bits) &&
            (x.isSigned || !current->hasNoSignedWrap()) &&
            (x.isUnsigned || !current->hasNoUnsignedWrap()));
    reinterpret(x.low);
    return true;
  }
  // A sum of two values may be one of products, which the run can follow as a whole.
  const unsigned opcode = current->getOpcode();
  if (isWide(current->getType()) && (opcode == Instruction::Add || opcode == Instruction::Sub) &&
      2 * elementsIn(current) <= maxLanes && !isa<Constant>(current->getOperand(1))) {
    require(!current->hasPoisonGeneratingFlags(), "a flag may make a word poison");
    Step step{Step::AddDoubles, newVector(), vector(current->getOperand(0)),
              vector(current->getOperand(1))};
    step.op = opcode == Instruction::Add ? Op::Add : Op::Sub;
    reinterpret(emit(step));
    return true;
  }
  const std::optional<Halves> result = isWide(current->getType()) ? computeWide() : std::nullopt;
  if (!result)
    return false;
  halves[current] = *result;
  // Other instructions see its words side by side, and refuse it if they are too many.
  if (2 * elementsIn(current) <= maxLanes) {
    std::vector<int> lanes;
    for (unsigned element = 0; element < elementsIn(current); ++element)
      lanes.insert(lanes.end(), {int(element), int(maxLanes + element)});
    pick(result->low, result->high, std::move(lanes), vector(current));
  }
  return true;
}

} // namespace bfly::verify

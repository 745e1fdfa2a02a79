// The importer's registers: which kind holds each value, and what constants start out as.

#include "verify/import/Admit.h"
#include "verify/import/Importer.h"

#include "llvm/IR/Constants.h"

using namespace llvm;

namespace bfly::verify {

/// Whether a value lives in a vector register. A wide integer does if it comes from words.
bool Importer::holdsWords(const Value *value) const {
  const Type *type = value->getType();
  return type->isVectorTy() || type->isIntegerTy(width.bits) || type->isFloatingPointTy() ||
         isa<LoadInst, BitCastInst, ExtractElementInst>(value);
}

unsigned Importer::wordsPerElement(const Type *type) {
  const Type *element = type->getScalarType();
  const unsigned bits = isMask(type) ? width.bits : element->getScalarSizeInBits();
  return require((element->isIntegerTy() || element->isFloatTy() || element->isDoubleTy()) &&
                     bits % width.bits == 0,
                 "its elements are not whole words")
             ? bits / width.bits
             : 1;
}

unsigned Importer::wordsIn(const Type *type) {
  const auto *fixed = dyn_cast<FixedVectorType>(type);
  const uint64_t elements = fixed ? fixed->getNumElements() : 1;
  const uint64_t words =
      holdsBytes(type) ? divideCeil(elements, width.bytes()) : wordsPerElement(type) * elements;
  return require(words <= maxLanes && !isa<ScalableVectorType>(type), "its vector is too long")
             ? words
             : 1;
}

unsigned Importer::bitsIn(const Type *type) {
  if (type->isPointerTy() && type->getPointerAddressSpace() == 0)
    return 64;
  return require(type->isIntegerTy() && type->getIntegerBitWidth() <= 64,
                 "it uses a type that is not supported")
             ? type->getIntegerBitWidth()
             : 64;
}

void Importer::flatten(const Constant *constant, Words &words) {
  const Type *type = constant->getType();
  if (!require(words.size() < maxWords, "its tables are too large"))
    return;
  if (holdsBytes(type)) {
    const size_t first = words.size();
    words.resize(first + wordsIn(type), 0);
    for (unsigned at = 0; fault.empty() && at < cast<FixedVectorType>(type)->getNumElements();
         ++at) {
      const Constant *element = constant->getAggregateElement(at);
      std::optional<Word> &word = words[first + at / width.bytes()];
      if (const auto *byte = dyn_cast_or_null<ConstantInt>(element); byte && word)
        *word |= byte->getZExtValue() << at % width.bytes() * 8;
      else if (require(byte || isa_and_nonnull<UndefValue>(element),
                       "it uses a constant expression"))
        word.reset();
    }
    return;
  }
  if (isa<ArrayType, FixedVectorType>(type)) {
    const uint64_t elements = type->isArrayTy() ? type->getArrayNumElements()
                                                : cast<FixedVectorType>(type)->getNumElements();
    require(elements != 0);
    for (uint64_t i = 0; i < elements && require(constant->getAggregateElement(i)); ++i)
      flatten(constant->getAggregateElement(i), words);
    return;
  }
  const unsigned size = type->isIntegerTy(1) ? 1 : wordsIn(type);
  std::optional<APInt> bits;
  if (const auto *integer = dyn_cast<ConstantInt>(constant))
    bits = integer->getValue();
  else if (const auto *real = dyn_cast<ConstantFP>(constant))
    bits = real->getValueAPF().bitcastToAPInt();
  if (!require(bits || isa<UndefValue>(constant), "it uses a constant expression"))
    return;
  for (unsigned i = 0; i < size; ++i) {
    words.emplace_back();
    if (bits)
      words.back() =
          bits->sext(size * width.bits).extractBitsAsZExtValue(width.bits, i * width.bits);
  }
}

Scalar Importer::addRegion(Region region) {
  require(region.words <= maxWords - ownWords, "its arrays, tables and stack are too large");
  ownWords += region.words;
  program.regions.push_back(std::move(region));
  return {0, int32_t(program.regions.size() - 1)};
}

Scalar Importer::constantAddress(const Constant *constant) {
  if (const auto *table = dyn_cast<GlobalVariable>(constant)) {
    Region region{Region::Table, ("@" + table->getName()).str(), width};
    Type *element = table->getValueType();
    while (element->isArrayTy())
      element = element->getArrayElementType();
    // Memory holds the words side by side only if no element is padded or packed.
    if (require(admitTable(*table)) && require(!isMask(element) && !holdsBytes(element)) &&
        require(wordsIn(element) * width.bytes() == layout.getTypeAllocSize(element)))
      flatten(table->getInitializer(), region.contents);
    region.words = region.contents.size();
    region.alignment = table->getAlign().value_or(Align(width.bytes())).value();
    region.writable = false;
    return addRegion(std::move(region));
  }
  const auto *address = dyn_cast<GEPOperator>(constant);
  if (!require(address && isa<GlobalVariable>(address->getPointerOperand()) &&
                   !address->getInRange(),
               "it uses a constant that is not supported"))
    return {};
  const uint32_t base = scalar(address->getPointerOperand());
  if (!fault.empty())
    return {};
  Scalar result = program.scalars[base];
  // An offset that only rises, and stays within the table, keeps every promise.
  const uint64_t size = program.regions[result.region].bytes();
  for (auto index = gep_type_begin(address); index != gep_type_end(address); ++index) {
    const auto *value = dyn_cast<ConstantInt>(index.getOperand());
    if (!require(value && !value->isNegative() && hasFixedStride(index)))
      return {};
    result.value = SaturatingMultiplyAdd<uint64_t>(
        value->getLimitedValue(), index.getSequentialElementStride(layout), result.value);
  }
  require(result.value <= size, "it points outside a table");
  return result;
}

uint32_t Importer::newScalar(Scalar initial) {
  program.scalars.push_back(initial);
  return program.scalars.size() - 1;
}

uint32_t Importer::newVector(Words initial) {
  program.vectors.push_back({width, std::move(initial)});
  return program.vectors.size() - 1;
}

uint32_t Importer::splat(int64_t value) { return newVector(Words(maxLanes, width.wrap(value))); }

uint32_t Importer::scalar(const Value *value) {
  if (const auto known = scalars.find(value); known != scalars.end())
    return known->second;
  bitsIn(value->getType());
  Scalar initial;
  if (const auto *constant = dyn_cast<Constant>(value); constant && fault.empty())
    initial = isa<ConstantInt>(constant) ? Scalar{cast<ConstantInt>(constant)->getZExtValue()}
                                         : constantAddress(constant);
  return scalars[value] = newScalar(initial);
}

uint32_t Importer::vector(const Value *value) {
  if (const auto known = vectors.find(value); known != vectors.end())
    return known->second;
  wordsIn(value->getType());
  Words initial;
  if (const auto *constant = dyn_cast<Constant>(value); constant && fault.empty())
    flatten(constant, initial);
  else
    require(holdsWords(value), "it uses a counter as data");
  return vectors[value] = newVector(std::move(initial));
}

/// The scalar register of an operand. Words may serve as one only where they prove constant.
uint32_t Importer::counter(const Value *value) {
  if (!holdsWords(value) || isa<Constant>(value))
    return scalar(value);
  require(value->getType()->isIntegerTy(), "it uses data as an address");
  return emit({.kind = Step::Reveal,
               .result = newScalar(),
               .x = vector(value),
               .lanes = bitsIn(value->getType()) / width.bits});
}

uint32_t Importer::emit(Step step) {
  step.source = sources.size() - 1;
  program.steps.push_back(step);
  return step.result;
}

uint32_t Importer::compute(Op op, uint32_t x, uint32_t y, std::optional<uint32_t> result) {
  Step step{Step::Compute, result ? *result : newVector(), x, y};
  step.op = op;
  return emit(step);
}

uint32_t Importer::invert(uint32_t x, std::optional<uint32_t> result) {
  return compute(Op::Xor, x, splat(-1), result);
}

} // namespace bfly::verify

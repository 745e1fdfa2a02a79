#include "verify/Import.h"

#include "verify/Admit.h"
#include "verify/Vector.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace bfly::verify {
namespace {

/// The most words that a kernel's tables and stack may hold together.
constexpr uint64_t maxOwnWords = 1 << 22;
constexpr size_t maxQuotation = 100;

std::optional<Op> intrinsicOp(const Function *callee) {
  if (!callee || !callee->isIntrinsic() || callee->getIntrinsicID() == Intrinsic::not_intrinsic)
    return std::nullopt;
  return StringSwitch<std::optional<Op>>(Intrinsic::getBaseName(callee->getIntrinsicID()))
      .Case("llvm.smin", Op::MinS)
      .Case("llvm.umin", Op::MinU)
      .Case("llvm.smax", Op::MaxS)
      .Case("llvm.umax", Op::MaxU)
      .Case("llvm.sadd.sat", Op::AddSatS)
      .Case("llvm.uadd.sat", Op::AddSatU)
      .Case("llvm.ssub.sat", Op::SubSatS)
      .Case("llvm.usub.sat", Op::SubSatU)
      .Cases("llvm.x86.sse2.pmulh.w", "llvm.x86.avx2.pmulh.w", Op::MulHighS)
      .Cases("llvm.x86.sse2.pmulhu.w", "llvm.x86.avx2.pmulhu.w", Op::MulHighU)
      .Cases("llvm.x86.ssse3.pmul.hr.sw.128", "llvm.x86.avx2.pmul.hr.sw", Op::MulRound)
      .Default(std::nullopt);
}

struct BinaryRow {
  unsigned opcode;
  Op op;
  ScalarOp scalarOp;
};
constexpr BinaryRow binaryRows[] = {
    {Instruction::Add, Op::Add, ScalarOp::Add},    {Instruction::Sub, Op::Sub, ScalarOp::Sub},
    {Instruction::Mul, Op::Mul, ScalarOp::Mul},    {Instruction::And, Op::And, ScalarOp::And},
    {Instruction::Or, Op::Or, ScalarOp::Or},       {Instruction::Xor, Op::Xor, ScalarOp::Xor},
    {Instruction::Shl, Op::Shl, ScalarOp::Shl},    {Instruction::LShr, Op::ShrU, ScalarOp::ShrU},
    {Instruction::AShr, Op::ShrS, ScalarOp::ShrS},
};

uint8_t promisesOf(const Instruction &instruction) {
  uint8_t promises = 0;
  if (isa<OverflowingBinaryOperator, TruncInst>(instruction))
    promises = (instruction.hasNoSignedWrap() ? NoSignedWrap : 0) |
               (instruction.hasNoUnsignedWrap() ? NoUnsignedWrap : 0);
  if (const auto *disjoint = dyn_cast<PossiblyDisjointInst>(&instruction))
    promises = disjoint->isDisjoint() ? Exact : 0;
  if (isa<PossiblyExactOperator>(instruction))
    promises = instruction.isExact() ? Exact : 0;
  if (isa<PossiblyNonNegInst>(instruction))
    promises = instruction.hasNonNeg() ? NonNegative : 0;
  return promises;
}

/// Whether a value lives in a vector register. A wide integer does if it comes from words.
bool holdsWords(const Value *value) {
  const Type *type = value->getType();
  return type->isVectorTy() || type->isIntegerTy(wordBits) || type->isFloatingPointTy() ||
         isa<LoadInst, BitCastInst, ExtractElementInst>(value);
}

/// A vector of truth values has a word for each, which is all ones or zero.
bool isMask(const Type *type) { return type->isVectorTy() && type->isIntOrIntVectorTy(1); }

bool hasFixedStride(gep_type_iterator index) {
  return !index.isStruct() && !index.isVector() && !index.getIndexedType()->isScalableTy();
}

/// Goes on past a refusal with harmless values until the instruction ends.
class Importer {
public:
  explicit Importer(const Function &kernel)
      : kernel(kernel), layout(kernel.getParent()->getDataLayout()) {}

  Expected<Program> run(unsigned n);

private:
  bool require(bool condition, const Twine &complaint = "it is not supported") {
    if (!condition && fault.empty())
      fault = complaint.str();
    return fault.empty();
  }
  bool require(Error error) { return !error || require(false, toString(std::move(error))); }

  unsigned wordsPerElement(const Type *type);
  unsigned wordsIn(const Type *type);
  unsigned bitsIn(const Type *type);
  void flatten(const Constant *constant, Words &words);
  Scalar addRegion(Region region);
  Scalar constantAddress(const Constant *constant);

  uint32_t newScalar(Scalar initial = {});
  uint32_t newVector(Words initial = {});
  uint32_t scalar(const Value *value);
  uint32_t vector(const Value *value);
  uint32_t counter(const Value *value);
  uint32_t emit(Step step);
  uint32_t compute(Op op, uint32_t x, uint32_t y, std::optional<uint32_t> result = {});
  uint32_t invert(uint32_t x, std::optional<uint32_t> result = {});
  void count(ScalarOp op, const Value *x, const Value *y);
  void shuffle(const Value *x, const Value *y, ArrayRef<int> elements);
  void reinterpret(uint32_t words);

  void import(const Instruction &instruction);
  void importBinary();
  void importPromises(Op op, uint32_t x, uint32_t y);
  void importCompare(const ICmpInst &compare);
  void importCast(const CastInst &cast);
  void importSelect(const SelectInst &select);
  void importElementAccess();
  void importAddress(const GEPOperator &address);
  Step access(Step::Kind kind, const Value *pointer, const Type *type, Align alignment);
  uint32_t importEdge(const BasicBlock *target);

  const Function &kernel;
  const DataLayout &layout;
  Program program;
  std::string fault;
  const Instruction *current = nullptr;
  DenseMap<const Value *, uint32_t> scalars;
  DenseMap<const Value *, uint32_t> vectors;
  std::vector<const BasicBlock *> edgeTargets;
  uint64_t ownWords = 0;
};

unsigned Importer::wordsPerElement(const Type *type) {
  const Type *element = type->getScalarType();
  const unsigned bits = isMask(type) ? wordBits : element->getScalarSizeInBits();
  return require((element->isIntegerTy() || element->isFloatTy() || element->isDoubleTy()) &&
                     bits % wordBits == 0,
                 "its elements are not whole words")
             ? bits / wordBits
             : 1;
}

unsigned Importer::wordsIn(const Type *type) {
  const auto *fixed = dyn_cast<FixedVectorType>(type);
  const uint64_t words = uint64_t{wordsPerElement(type)} * (fixed ? fixed->getNumElements() : 1);
  return require(words <= laneCount && !isa<ScalableVectorType>(type), "its vector is too long")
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
  if (!require(words.size() < maxOwnWords, "its tables are too large"))
    return;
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
      words.back() = bits->sext(size * wordBits).extractBitsAsZExtValue(wordBits, i * wordBits);
  }
}

Scalar Importer::addRegion(Region region) {
  require(region.words <= maxOwnWords - ownWords, "its tables and stack are too large");
  ownWords += region.words;
  program.regions.push_back(std::move(region));
  return {0, int32_t(program.regions.size() - 1)};
}

Scalar Importer::constantAddress(const Constant *constant) {
  if (const auto *table = dyn_cast<GlobalVariable>(constant)) {
    Region region{Region::Table, ("@" + table->getName()).str()};
    Type *element = table->getValueType();
    while (element->isArrayTy())
      element = element->getArrayElementType();
    // Memory holds the words side by side only if no element is padded or packed.
    if (require(admitTable(*table)) && require(!isMask(element)) &&
        require(wordsIn(element) * sizeof(Word) == layout.getTypeAllocSize(element)))
      flatten(table->getInitializer(), region.contents);
    region.words = region.contents.size();
    region.alignment = table->getAlign().value_or(Align(sizeof(Word))).value();
    region.writable = false;
    return addRegion(std::move(region));
  }
  const auto *address = dyn_cast<GEPOperator>(constant);
  if (!require(address && isa<GlobalVariable>(address->getPointerOperand()) &&
                   !address->getInRange(),
               "it uses a constant that is not supported"))
    return {};
  const uint32_t base = scalar(address->getPointerOperand());
  Scalar result = program.scalars[base];
  // An offset that only rises, and stays within the table, keeps every promise.
  const uint64_t size = program.regions[result.region].words * sizeof(Word);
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
  program.vectors.push_back(std::move(initial));
  return program.vectors.size() - 1;
}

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
  return emit(
      {Step::Reveal, newScalar(), vector(value), 0, 0, bitsIn(value->getType()) / wordBits});
}

uint32_t Importer::emit(Step step) {
  step.source = current;
  program.steps.push_back(step);
  return step.result;
}

uint32_t Importer::compute(Op op, uint32_t x, uint32_t y, std::optional<uint32_t> result) {
  Step step{Step::Compute, result ? *result : newVector(), x, y};
  step.op = op;
  return emit(step);
}

uint32_t Importer::invert(uint32_t x, std::optional<uint32_t> result) {
  return compute(Op::Xor, x, newVector(Words(laneCount, 0xffff)), result);
}

void Importer::count(ScalarOp op, const Value *x, const Value *y) {
  require(!holdsWords(current), "it uses a counter as data");
  Step step{Step::Count, scalar(current), counter(x), counter(y), 0, bitsIn(current->getType())};
  step.bits = bitsIn(x->getType());
  step.promises = promisesOf(*current);
  step.scalarOp = op;
  emit(step);
}

/// Picks elements of x, then from `laneCount` on those of y.
void Importer::shuffle(const Value *x, const Value *y, ArrayRef<int> elements) {
  const int size = wordsPerElement(current->getType());
  const uint32_t result = vector(current);
  std::vector<int> &mask = program.masks.emplace_back();
  constexpr int second = laneCount;
  for (const int element : elements)
    for (int word = 0; word < size; ++word)
      mask.push_back(element < 0 ? -1 : element / second * second + element % second * size + word);
  emit({Step::Shuffle, result, vector(x), vector(y), uint32_t(program.masks.size() - 1)});
}

/// Gives words the current instruction's type, whose elements are poison as a whole.
void Importer::reinterpret(uint32_t words) {
  emit({Step::Group, vector(current), words, 0, 0, wordsPerElement(current->getType())});
}

void Importer::importBinary() {
  const auto *row =
      find_if(binaryRows, [&](const BinaryRow &row) { return row.opcode == current->getOpcode(); });
  if (!require(row != std::end(binaryRows),
               current->isIntDivRem() ? "it divides" : "it is not supported"))
    return;
  if (!holdsWords(current))
    return count(row->scalarOp, current->getOperand(0), current->getOperand(1));
  require(current->getType()->isIntOrIntVectorTy(wordBits) || current->isBitwiseLogicOp(),
          "it computes on something other than 16-bit words");
  const uint32_t x = vector(current->getOperand(0));
  const uint32_t y = vector(current->getOperand(1));
  compute(row->op, x, y, vector(current));
  importPromises(row->op, x, y);
}

/// States each promise on words as two computations that must agree.
void Importer::importPromises(Op op, uint32_t x, uint32_t y) {
  const uint8_t promises = promisesOf(*current);
  const uint32_t result = vector(current);
  auto requireZero = [&](uint32_t word) {
    emit({Step::RequireZero, 0, word, 0, 0, wordsIn(current->getType())});
  };
  auto requireEqual = [&](uint32_t x, uint32_t y) { requireZero(compute(Op::Sub, x, y)); };
  for (const bool isSigned : {true, false}) {
    if (!(promises & (isSigned ? NoSignedWrap : NoUnsignedWrap)))
      continue;
    if (op == Op::Add)
      requireEqual(result, compute(isSigned ? Op::AddSatS : Op::AddSatU, x, y));
    else if (op == Op::Sub)
      requireEqual(result, compute(isSigned ? Op::SubSatS : Op::SubSatU, x, y));
    else if (op == Op::Shl)
      requireEqual(x, compute(isSigned ? Op::ShrS : Op::ShrU, result, y));
    else if (isSigned)
      requireEqual(compute(Op::MulHighS, x, y),
                   compute(Op::ShrS, result, newVector(Words(laneCount, wordBits - 1))));
    else
      requireZero(compute(Op::MulHighU, x, y));
  }
  if ((promises & Exact) && op == Op::Or)
    requireZero(compute(Op::And, x, y));
  else if (promises & Exact)
    requireEqual(x, compute(Op::Shl, result, y));
}

void Importer::importCompare(const ICmpInst &compare) {
  const Value *x = compare.getOperand(0);
  const Value *y = compare.getOperand(1);
  // From here on the question is x == y, x != y, x < y or x <= y.
  if (ICmpInst::isGT(compare.getPredicate()) || ICmpInst::isGE(compare.getPredicate()))
    std::swap(x, y);
  const bool orEqual = compare.isTrueWhenEqual();
  const bool isSigned = compare.isSigned();
  if (!holdsWords(&compare))
    return count(compare.isEquality() ? (orEqual ? ScalarOp::Equal : ScalarOp::Unequal)
                 : orEqual            ? (isSigned ? ScalarOp::AtMostS : ScalarOp::AtMostU)
                                      : (isSigned ? ScalarOp::LessS : ScalarOp::LessU),
                 x, y);

  require(x->getType()->isIntOrIntVectorTy(wordBits));
  const Op op = compare.isEquality() ? Op::Equal : isSigned ? Op::GreaterS : Op::GreaterU;
  if (orEqual == compare.isEquality())
    compute(op, vector(y), vector(x), vector(&compare));
  else
    invert(compute(op, vector(x), vector(y)), vector(&compare));
}

void Importer::importCast(const CastInst &cast) {
  const Value *x = cast.getOperand(0);
  if (isa<BitCastInst>(cast)) {
    require(!isMask(cast.getSrcTy()) && !isMask(cast.getDestTy()));
    reinterpret(vector(x));
  } else if (!cast.getType()->isVectorTy()) {
    count(isa<SExtInst>(cast) ? ScalarOp::SignExtend : ScalarOp::Resize, x, x);
  } else if (require(isMask(cast.getSrcTy()) && cast.getType()->isIntOrIntVectorTy(wordBits) &&
                     promisesOf(cast) == 0)) {
    if (isa<SExtInst>(cast))
      reinterpret(vector(x));
    else
      compute(Op::And, vector(x), newVector(Words(laneCount, 1)), vector(&cast));
  }
}

void Importer::importSelect(const SelectInst &select) {
  if (!holdsWords(&select)) {
    emit({Step::Choose, scalar(&select), counter(select.getTrueValue()),
          counter(select.getFalseValue()), counter(select.getCondition())});
    return;
  }
  // A choice on one truth value may well become a branch.
  require(isMask(select.getCondition()->getType()) && wordsPerElement(select.getType()) == 1);
  const uint32_t mask = vector(select.getCondition());
  const uint32_t chosen = compute(Op::And, mask, vector(select.getTrueValue()));
  compute(Op::Or, chosen, compute(Op::And, invert(mask), vector(select.getFalseValue())),
          vector(&select));
}

void Importer::importElementAccess() {
  const Value *whole = current->getOperand(0);
  const auto *index = dyn_cast<ConstantInt>(current->getOperand(current->getNumOperands() - 1));
  const int elements = wordsIn(whole->getType()) / wordsPerElement(whole->getType());
  if (!require(index && index->getValue().ult(elements), "its index is not a constant in range") ||
      !require(!isMask(whole->getType()), "it takes a truth value that depends on data"))
    return;
  const int position = index->getZExtValue();
  if (isa<ExtractElementInst>(current))
    return shuffle(whole, whole, position);
  auto mask = to_vector(seq(0, elements));
  mask[position] = laneCount;
  shuffle(whole, current->getOperand(1), mask);
}

void Importer::importAddress(const GEPOperator &address) {
  if (!require(address.getType()->isPointerTy() && address.hasIndices()))
    return;
  uint32_t base = counter(address.getPointerOperand());
  unsigned left = address.getNumIndices();
  for (auto index = gep_type_begin(address); index != gep_type_end(address); ++index) {
    if (!require(hasFixedStride(index)))
      return;
    const uint32_t result = --left == 0 ? scalar(current) : newScalar();
    Step step{Step::Offset, result, base, counter(index.getOperand())};
    step.count = index.getSequentialElementStride(layout);
    step.bits = bitsIn(index.getOperand()->getType());
    // Staying in bounds keeps `nusw` too.
    step.promises = (address.getNoWrapFlags() != GEPNoWrapFlags::none() ? InBounds : 0) |
                    (address.hasNoUnsignedWrap() ? NoUnsignedWrap : 0);
    base = emit(step);
  }
}

Step Importer::access(Step::Kind kind, const Value *pointer, const Type *type, Align alignment) {
  require(!isMask(type) && !current->isAtomic() && !current->isVolatile());
  return {kind, 0, counter(pointer), 0, 0, wordsIn(type), uint8_t(Log2(alignment))};
}

uint32_t Importer::importEdge(const BasicBlock *target) {
  Edge edge;
  for (const PHINode &phi : target->phis()) {
    const Value *from = phi.getIncomingValueForBlock(current->getParent());
    if (holdsWords(&phi))
      edge.vectors.push_back({vector(&phi), vector(from)});
    else
      edge.scalars.push_back({scalar(&phi), counter(from)});
  }
  program.edges.push_back(std::move(edge));
  edgeTargets.push_back(target);
  return program.edges.size() - 1;
}

void Importer::import(const Instruction &instruction) {
  current = &instruction;
  if (const auto *call = dyn_cast<CallInst>(current)) {
    const std::optional<Op> op = intrinsicOp(call->getCalledFunction());
    if (require(op && call->getType()->isIntOrIntVectorTy(wordBits),
                "it calls something other than a known operation on words"))
      compute(*op, vector(call->getArgOperand(0)), vector(call->getArgOperand(1)), vector(call));
  } else if (isa<BinaryOperator>(current)) {
    importBinary();
  } else if (const auto *compare = dyn_cast<ICmpInst>(current)) {
    importCompare(*compare);
  } else if (isa<BitCastInst, SExtInst, ZExtInst, TruncInst>(current)) {
    importCast(*cast<CastInst>(current));
  } else if (const auto *select = dyn_cast<SelectInst>(current)) {
    importSelect(*select);
  } else if (isa<InsertElementInst, ExtractElementInst>(current)) {
    importElementAccess();
  } else if (const auto *mix = dyn_cast<ShuffleVectorInst>(current)) {
    const Type *type = mix->getOperand(0)->getType();
    const int elements = wordsIn(type) / wordsPerElement(type);
    auto mask = to_vector(mix->getShuffleMask());
    for (int &element : mask)
      element += element >= elements ? int{laneCount} - elements : 0;
    shuffle(mix->getOperand(0), mix->getOperand(1), mask);
  } else if (const auto *address = dyn_cast<GEPOperator>(current)) {
    importAddress(*address);
  } else if (const auto *load = dyn_cast<LoadInst>(current)) {
    Step step = access(Step::Load, load->getPointerOperand(), load->getType(), load->getAlign());
    step.result = newVector();
    reinterpret(emit(step));
  } else if (const auto *store = dyn_cast<StoreInst>(current)) {
    const Value *value = store->getValueOperand();
    Step step =
        access(Step::Store, store->getPointerOperand(), value->getType(), store->getAlign());
    step.y = vector(value);
    emit(step);
  } else if (const auto *stack = dyn_cast<AllocaInst>(current)) {
    const std::optional<TypeSize> size = stack->getAllocationSize(layout);
    if (!require(stack->isStaticAlloca() && size && !size->isScalable() && !stack->isSwiftError(),
                 "it is not a fixed allocation in the entry block"))
      return;
    const uint32_t result = scalar(stack);
    program.scalars[result] =
        addRegion({Region::Stack, stack->hasName() ? ("%" + stack->getName()).str() : "the stack",
                   *size / sizeof(Word), stack->getAlign().value()});
  } else if (const auto *branch = dyn_cast<BranchInst>(current)) {
    const uint32_t taken = importEdge(branch->getSuccessor(0));
    if (branch->isConditional())
      emit({Step::Branch, 0, taken, importEdge(branch->getSuccessor(1)),
            counter(branch->getCondition())});
    else
      emit({Step::Branch, 0, taken, taken, newScalar()});
  } else if (isa<ReturnInst>(current)) {
    emit({Step::Return});
  } else {
    // The edges into its block set a phi.
    require(isa<PHINode>(current));
  }
}

Expected<Program> Importer::run(unsigned n) {
  for (const llvm::Argument &argument : kernel.args()) {
    Expected<Region> region = admitArgument(argument, n);
    if (!region)
      return region.takeError();
    scalars[&argument] = newScalar(addRegion(std::move(*region)));
  }
  DenseMap<const BasicBlock *, uint32_t> starts;
  for (const BasicBlock &block : kernel) {
    starts[&block] = program.steps.size();
    for (const Instruction &instruction : block) {
      import(instruction);
      if (!require(admitInstruction(instruction)) || !fault.empty())
        return createStringError("refused " + quote(instruction) + ": " + fault);
    }
  }
  for (auto [edge, target] : zip_equal(program.edges, edgeTargets))
    edge.target = starts[target];
  return std::move(program);
}

} // namespace

Expected<Program> importKernel(const Function &kernel, size_t inputs, unsigned n) {
  if (Error error = admitKernel(kernel, inputs))
    return error;
  return Importer(kernel).run(n);
}

std::string quote(const Instruction &instruction) {
  std::string text;
  raw_string_ostream(text) << instruction;
  const StringRef line = StringRef(text).trim().split('\n').first;
  return ("`" + line.take_front(maxQuotation) + (line.size() > maxQuotation ? "...`" : "`")).str();
}

} // namespace bfly::verify

// One rule for each kind of LLVM instruction, including the flags that could make it poison.

#include "verify/import/Instructions.h"

#include "verify/import/Admit.h"
#include "verify/import/Importer.h"
#include "verify/import/Isas.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace bfly::verify {
namespace {

std::optional<Op> intrinsicOp(const Function *callee) {
  if (!callee || !callee->isIntrinsic() || callee->getIntrinsicID() == Intrinsic::not_intrinsic)
    return std::nullopt;
  const StringRef name = Intrinsic::getBaseName(callee->getIntrinsicID());
  for (const Isa *isa : isas())
    if (const std::optional<Op> op = isa->operationOf(name))
      return op;
  return StringSwitch<std::optional<Op>>(name)
      .Case("llvm.smin", Op::MinS)
      .Case("llvm.umin", Op::MinU)
      .Case("llvm.smax", Op::MaxS)
      .Case("llvm.umax", Op::MaxU)
      .Case("llvm.sadd.sat", Op::AddSatS)
      .Case("llvm.uadd.sat", Op::AddSatU)
      .Case("llvm.ssub.sat", Op::SubSatS)
      .Case("llvm.usub.sat", Op::SubSatU)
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

/// The word that a `ret` tests, if it returns 1 for 0 and otherwise 0.
const Value *testedBy(const Value *value, Width width) {
  const auto *exit = dyn_cast<ReturnInst>(value);
  const auto *flag = exit ? dyn_cast_or_null<ZExtInst>(exit->getReturnValue()) : nullptr;
  const auto *test = flag ? dyn_cast<ICmpInst>(flag->getOperand(0)) : nullptr;
  const auto *zero = test ? dyn_cast<ConstantInt>(test->getOperand(1)) : nullptr;
  const bool matches = zero && zero->isZero() && zero->getType()->isIntegerTy(width.bits) &&
                       test->getPredicate() == ICmpInst::ICMP_EQ && test->hasOneUse() &&
                       flag->hasOneUse() && !flag->hasPoisonGeneratingFlags() &&
                       !test->hasPoisonGeneratingFlags();
  return matches ? test->getOperand(0) : nullptr;
}

/// Whether it is the comparison or the extension of such a test, which the `ret` stands for.
bool makesFlag(const Instruction &instruction, Width width) {
  const Value *value = &instruction;
  if (isa<ICmpInst>(value) && value->hasOneUse())
    value = value->user_back();
  return isa<ZExtInst>(value) && value->hasOneUse() && testedBy(value->user_back(), width);
}

} // namespace

void Importer::count(ScalarOp op, const Value *x, const Value *y) {
  require(!holdsWords(current), "it uses a counter as data");
  Step step{Step::Count, scalar(current), counter(x), counter(y)};
  step.resultBits = bitsIn(current->getType());
  step.operandBits = bitsIn(x->getType());
  step.promises = promisesOf(*current);
  step.scalarOp = op;
  emit(step);
}

uint32_t Importer::pick(uint32_t x, uint32_t y, std::vector<int> lanes,
                        std::optional<uint32_t> result) {
  program.masks.push_back(std::move(lanes));
  return emit({.kind = Step::Shuffle,
               .result = result ? *result : newVector(),
               .x = x,
               .y = y,
               .mask = uint32_t(program.masks.size() - 1)});
}

/// Picks elements of x, then from `maxLanes` on those of y.
void Importer::shuffle(const Value *x, const Value *y, ArrayRef<int> elements) {
  const int size = wordsPerElement(current->getType());
  const uint32_t result = vector(current);
  std::vector<int> mask;
  constexpr int second = maxLanes;
  for (const int element : elements)
    for (int word = 0; word < size; ++word)
      mask.push_back(element < 0 ? -1 : element / second * second + element % second * size + word);
  pick(vector(x), vector(y), std::move(mask), result);
}

/// Gives words the current instruction's type, whose elements are poison as a whole.
void Importer::reinterpret(uint32_t words) {
  emit({.kind = Step::SpreadPoison,
        .result = vector(current),
        .x = words,
        .lanes = wordsPerElement(current->getType())});
}

void Importer::importBinary() {
  const auto *row =
      find_if(binaryRows, [&](const BinaryRow &row) { return row.opcode == current->getOpcode(); });
  if (!require(row != std::end(binaryRows),
               current->isIntDivRem() ? "it divides" : "it is not supported"))
    return;
  if (!holdsWords(current))
    return count(row->scalarOp, current->getOperand(0), current->getOperand(1));
  require(current->getType()->isIntOrIntVectorTy(width.bits) || current->isBitwiseLogicOp(),
          "it computes on something other than words");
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
    emit({.kind = Step::RequireZero, .x = word, .lanes = wordsIn(current->getType())});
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
      requireEqual(compute(Op::MulHighS, x, y), compute(Op::ShrS, result, splat(width.bits - 1)));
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
  require(!compare.hasPoisonGeneratingFlags(), "a flag may make the comparison poison");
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

  require(x->getType()->isIntOrIntVectorTy(width.bits));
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
  } else if (require(isMask(cast.getSrcTy()) && cast.getType()->isIntOrIntVectorTy(width.bits) &&
                     promisesOf(cast) == 0)) {
    if (isa<SExtInst>(cast))
      reinterpret(vector(x));
    else
      compute(Op::And, vector(x), splat(1), vector(&cast));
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

void Importer::importCall(const CallInst &call) {
  if (someIsaSays(&Isa::doesNothing, call))
    return;
  const bool givesWords = call.getType()->isIntOrIntVectorTy(width.bits);
  const Intrinsic::ID id =
      call.getCalledFunction() ? call.getIntrinsicID() : Intrinsic::not_intrinsic;
  if (id == Intrinsic::arithmetic_fence)
    return reinterpret(vector(call.getArgOperand(0)));
  if (id == Intrinsic::vector_reduce_umin && givesWords) {
    const uint32_t words = vector(call.getArgOperand(0));
    uint32_t least = pick(words, words, {0});
    for (int lane = wordsIn(call.getArgOperand(0)->getType()); --lane > 0;)
      least = compute(Op::MinU, least, pick(words, words, {lane}));
    return reinterpret(least);
  }
  if (id != Intrinsic::not_intrinsic &&
      someIsaLists(&Isa::pairProducts, Intrinsic::getBaseName(id)) && isWide(call.getType())) {
    emit({Step::MultiplyPairs, vector(&call), vector(call.getArgOperand(0)),
          vector(call.getArgOperand(1))});
    return;
  }
  if (id != Intrinsic::not_intrinsic &&
      someIsaLists(&Isa::roundingShifts, Intrinsic::getBaseName(id)) && givesWords) {
    const uint32_t count = compute(Op::Sub, splat(0), vector(call.getArgOperand(1)));
    compute(Op::ShrRound, vector(call.getArgOperand(0)), count, vector(&call));
    return;
  }
  const std::optional<Op> op = intrinsicOp(call.getCalledFunction());
  if (require(op && givesWords, "it calls something other than a known operation on words"))
    compute(*op, vector(call.getArgOperand(0)), vector(call.getArgOperand(1)), vector(&call));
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
  mask[position] = maxLanes;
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
    step.stride = index.getSequentialElementStride(layout);
    step.operandBits = bitsIn(index.getOperand()->getType());
    // Staying in bounds keeps `nusw` too.
    step.promises = (address.getNoWrapFlags() != GEPNoWrapFlags::none() ? InBounds : 0) |
                    (address.hasNoUnsignedWrap() ? NoUnsignedWrap : 0);
    base = emit(step);
  }
}

Step Importer::access(Step::Kind kind, const Value *pointer, Type *type, Align alignment) {
  require(!isMask(type) && !current->isAtomic());
  return {.kind = kind,
          .x = counter(pointer),
          .lanes = wordsIn(type),
          .width = width,
          .bytes = uint32_t(layout.getTypeStoreSize(type).getKnownMinValue()),
          .alignment = alignment.value()};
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
  current = sources.emplace_back(&instruction);
  if (makesFlag(instruction, width) || importBytes() || importWide())
    return;
  if (const auto *call = dyn_cast<CallInst>(current)) {
    importCall(*call);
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
      element += element >= elements ? int{maxLanes} - elements : 0;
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
                   width, *size / width.bytes(), stack->getAlign().value()});
  } else if (const auto *branch = dyn_cast<BranchInst>(current)) {
    const uint32_t taken = importEdge(branch->getSuccessor(0));
    const bool forks = branch->isConditional();
    const uint32_t notTaken = forks ? importEdge(branch->getSuccessor(1)) : taken;
    emit({.kind = Step::Branch,
          .condition = forks ? counter(branch->getCondition()) : newScalar(),
          .taken = taken,
          .notTaken = notTaken});
  } else if (const Value *tested = testedBy(current, width)) {
    emit({Step::ReturnIsZero, 0, vector(tested)});
  } else if (isa<ReturnInst>(current)) {
    require(current->getNumOperands() == 0, "the flag is not the test of a word for 0");
    emit({Step::Return});
  } else {
    // The edges into its block set a phi.
    require(isa<PHINode>(current));
  }
}

Expected<Program> Importer::run(const Contract &contract) {
  for (const llvm::Argument &argument : kernel.args()) {
    Expected<Region> region = admitArgument(argument, contract);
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
  program.prune();
  program.quote = [all = std::move(sources)](uint32_t source) { return quote(*all[source]); };
  return std::move(program);
}

Expected<Program> importKernel(const Function &kernel, const Contract &contract) {
  if (Error error = admitKernel(kernel, contract))
    return error;
  return Importer(kernel, contract.width()).run(contract);
}

} // namespace bfly::verify

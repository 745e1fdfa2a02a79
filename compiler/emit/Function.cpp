#include "emit/Function.h"

#include "emit/BoundChecks.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicsX86.h"
#include "llvm/IR/Module.h"

#include <map>
#include <numeric>

using llvm::Value;

namespace bfly {
namespace {

class FunctionBuilder {
public:
  FunctionBuilder(llvm::Module &module, const Code &code, WordType word, const Target &target)
      : module(module), code(code), builder(module.getContext()),
        wordType(builder.getIntNTy(word.bits)), wordAlign(word.bits / 8),
        width(std::max(code.lanes, target.segmentBits / word.bits)),
        vectorType(llvm::FixedVectorType::get(wordType, width)),
        vectorAlign(target.vectorBits / 8) {}

  llvm::Function *run(const std::string &symbol) {
    size_t parameters = llvm::count_if(
        code.buffers, [](const Buffer &buffer) { return buffer.kind != Buffer::Temporary; });
    auto *type = llvm::FunctionType::get(
        builder.getVoidTy(), std::vector<llvm::Type *>(parameters, builder.getPtrTy()), false);
    function = llvm::Function::Create(type, llvm::Function::ExternalLinkage, symbol, module);
    // Without this, LLVM spills vectors to slots that may straddle two cache lines.
    function->addFnAttr(llvm::Attribute::getWithStackAlignment(module.getContext(), vectorAlign));
    for (llvm::Argument &argument : function->args()) {
      argument.setName(code.buffers[argument.getArgNo()].name);
      bases.push_back(&argument);
    }
    builder.SetInsertPoint(newBlock("entry"));
    for (const Buffer &buffer : llvm::ArrayRef(code.buffers).drop_front(parameters)) {
      auto *memory =
          builder.CreateAlloca(llvm::ArrayType::get(wordType, buffer.words), nullptr, buffer.name);
      memory->setAlignment(vectorAlign);
      bases.push_back(memory);
    }
    if (!code.table.empty())
      bases.push_back(buildTable(symbol));

    for (auto [number, loop] : llvm::enumerate(code.loops)) {
      Cursors cursors;
      for (const Instruction &instruction : loop.body)
        if (instruction.touchesMemory())
          cursors[{instruction.access.buffer, instruction.access.strides}] =
              bases[instruction.access.buffer];
      buildNest(loop, "pass" + std::to_string(number), 0, cursors);
    }
    builder.CreateRetVoid();
    return function;
  }

private:
  /// One pointer for all the accesses to a buffer that move together.
  using Cursors = std::map<std::pair<unsigned, llvm::SmallVector<int64_t, 3>>, Value *>;

  llvm::BasicBlock *newBlock(const llvm::Twine &name) {
    return llvm::BasicBlock::Create(module.getContext(), name, function);
  }

  Value *buildTable(const std::string &symbol) {
    std::vector<uint16_t> narrow(code.table.begin(), code.table.end());
    auto *words = llvm::ConstantDataArray::get(module.getContext(), narrow);
    auto *table =
        new llvm::GlobalVariable(module, words->getType(), true, llvm::GlobalValue::InternalLinkage,
                                 words, symbol + ".table");
    table->setAlignment(vectorAlign);
    // Stops LLVM from reading the table, and turning multiplies by its constants into shifts.
    table->setExternallyInitialized(true);
    return table;
  }

  void buildNest(const Loop &loop, const std::string &name, unsigned depth, Cursors cursors) {
    if (depth == loop.pass.trips.size())
      return buildBody(loop, cursors);
    llvm::BasicBlock *before = builder.GetInsertBlock(), *head = newBlock(name);
    builder.CreateBr(head);
    builder.SetInsertPoint(head);
    auto phi = [&](Value *initial, const llvm::Twine &label) {
      llvm::PHINode *node = builder.CreatePHI(initial->getType(), 2, label);
      node->addIncoming(initial, before);
      return node;
    };
    llvm::PHINode *left = phi(builder.getInt64(loop.pass.trips[depth]), name + ".left");
    for (auto &[key, cursor] : cursors)
      if (key.second[depth] != 0)
        cursor = phi(cursor, name + ".cursor");
    values.assign(loop.body.size(), nullptr);
    llvm::SmallVector<std::pair<llvm::PHINode *, unsigned>, 1> carries;
    for (auto [value, instruction] : llvm::zip(values, loop.body))
      if (instruction.kind == Instruction::Carry && depth + 1 == loop.pass.trips.size())
        value = carries
                    .emplace_back(phi(llvm::Constant::getNullValue(vectorType), instruction.name),
                                  instruction.carried)
                    .first;

    buildNest(loop, name + ".inner", depth + 1, cursors);

    llvm::BasicBlock *latch = builder.GetInsertBlock();
    for (auto [carry, carried] : carries)
      carry->addIncoming(values[carried], latch);
    for (auto &[key, cursor] : cursors)
      if (key.second[depth] != 0)
        llvm::cast<llvm::PHINode>(cursor)->addIncoming(advance(cursor, key.second[depth]), latch);
    Value *fewer = builder.CreateAdd(left, builder.getInt64(-1));
    left->addIncoming(fewer, latch);
    llvm::BasicBlock *after = newBlock(name + ".done");
    builder.CreateCondBr(builder.CreateIsNotNull(fewer), head, after);
    builder.SetInsertPoint(after);
  }

  Value *advance(Value *pointer, int64_t words) {
    return words == 0 ? pointer : builder.CreateGEP(wordType, pointer, builder.getInt64(words));
  }

  void buildBody(const Loop &loop, const Cursors &cursors) {
    values.resize(loop.body.size());
    for (auto [value, instruction] : llvm::zip(values, loop.body)) {
      if (instruction.kind == Instruction::Carry)
        continue;
      value = instruction.touchesMemory() ? buildAccess(instruction, cursors)
                                          : buildComputation(instruction);
      if (!value->getType()->isVoidTy())
        value->setName(instruction.name);
    }
  }

  /// Keeps the first lanes of a vector, and fills up with zeros.
  Value *resize(Value *vector, unsigned lanes) {
    int old = llvm::cast<llvm::FixedVectorType>(vector->getType())->getNumElements();
    if (old == static_cast<int>(lanes))
      return vector;
    llvm::SmallVector<int, 16> mask(lanes, old);
    std::iota(mask.begin(), mask.begin() + std::min<int>(old, lanes), 0);
    return builder.CreateShuffleVector(vector, llvm::Constant::getNullValue(vector->getType()),
                                       mask);
  }

  /// Rings smaller than a register still compute in one, where no compiler makes a branch.
  Value *buildAccess(const Instruction &instruction, const Cursors &cursors) {
    const Access &access = instruction.access;
    Value *address = advance(cursors.at({access.buffer, access.strides}), access.offset);
    if (instruction.kind == Instruction::Broadcast)
      return builder.CreateVectorSplat(width,
                                       builder.CreateAlignedLoad(wordType, address, wordAlign));
    if (instruction.kind == Instruction::Store)
      return builder.CreateAlignedStore(resize(values[instruction.operands[0]], code.lanes),
                                        address, wordAlign);
    auto *type = llvm::FixedVectorType::get(wordType, code.lanes);
    return resize(builder.CreateAlignedLoad(type, address, wordAlign), width);
  }

  Value *buildComputation(const Instruction &instruction) {
    Value *a = values[instruction.operands.front()], *b = values[instruction.operands.back()];
    if (instruction.kind == Instruction::Check)
      return buildBoundCheck(builder, a, code.lanes, instruction.bound, instruction.name);
    if (instruction.kind == Instruction::Operation)
      return buildOperation(instruction.op, a, b, instruction.distance);
    llvm::SmallVector<int, 16> mask(width);
    std::iota(mask.begin(), mask.end(), 0);
    for (auto [lane, picked] : llvm::zip(mask, instruction.mask))
      lane = picked / code.lanes * width + picked % code.lanes;
    return builder.CreateShuffleVector(a, b, mask);
  }

  /// Right reductions wrap on purpose, so nothing here is marked nsw or nuw.
  Value *buildOperation(WordOp op, Value *a, Value *b, unsigned distance) {
    namespace id = llvm::Intrinsic;
    // LLVM does not always find these instructions in widened arithmetic.
    auto x86 = [&](id::ID narrow, id::ID wide) {
      return builder.CreateIntrinsic(width == 8 ? narrow : wide, {}, {a, b});
    };
    switch (op) {
    case WordOp::Add:
      return builder.CreateAdd(a, b);
    case WordOp::Sub:
      return builder.CreateSub(a, b);
    case WordOp::AddSaturated:
      return builder.CreateBinaryIntrinsic(id::sadd_sat, a, b);
    case WordOp::SubSaturated:
      return builder.CreateBinaryIntrinsic(id::ssub_sat, a, b);
    case WordOp::AddUnsignedSaturated:
      return builder.CreateBinaryIntrinsic(id::uadd_sat, a, b);
    case WordOp::SubUnsignedSaturated:
      return builder.CreateBinaryIntrinsic(id::usub_sat, a, b);
    case WordOp::MulLow:
      return builder.CreateMul(a, b);
    case WordOp::MulHigh:
      return x86(id::x86_sse2_pmulh_w, id::x86_avx2_pmulh_w);
    case WordOp::MulHighUnsigned:
      return x86(id::x86_sse2_pmulhu_w, id::x86_avx2_pmulhu_w);
    case WordOp::MulHighRounded:
      return x86(id::x86_ssse3_pmul_hr_sw_128, id::x86_avx2_pmul_hr_sw);
    case WordOp::ShiftLeft:
      return builder.CreateShl(a, distance);
    case WordOp::ShiftRight:
      return builder.CreateLShr(a, distance);
    case WordOp::ShiftRightSigned:
      return builder.CreateAShr(a, distance);
    case WordOp::And:
      return builder.CreateAnd(a, b);
    case WordOp::Or:
      return builder.CreateOr(a, b);
    case WordOp::Xor:
      return builder.CreateXor(a, b);
    case WordOp::Min:
      return builder.CreateBinaryIntrinsic(id::smin, a, b);
    case WordOp::Max:
      return builder.CreateBinaryIntrinsic(id::smax, a, b);
    case WordOp::MinUnsigned:
      return builder.CreateBinaryIntrinsic(id::umin, a, b);
    case WordOp::MaxUnsigned:
      return builder.CreateBinaryIntrinsic(id::umax, a, b);
    case WordOp::Greater:
      return builder.CreateSExt(builder.CreateICmpSGT(a, b), vectorType);
    case WordOp::Equal:
      return builder.CreateSExt(builder.CreateICmpEQ(a, b), vectorType);
    }
    llvm_unreachable("every operation has a case");
  }

  llvm::Module &module;
  const Code &code;
  llvm::IRBuilder<> builder;
  llvm::IntegerType *wordType;
  llvm::Align wordAlign;
  /// The lanes of a register, of which the kernel may use only the first few.
  unsigned width;
  llvm::FixedVectorType *vectorType;
  llvm::Align vectorAlign;

  llvm::Function *function = nullptr;
  /// For each buffer, and then the table.
  std::vector<Value *> bases;
  /// For each instruction of the current body.
  std::vector<Value *> values;
};

} // namespace

llvm::Function *buildFunction(llvm::Module &module, const std::string &symbol, const Code &code,
                              WordType word, const Target &target) {
  return FunctionBuilder(module, code, word, target).run(symbol);
}

} // namespace bfly

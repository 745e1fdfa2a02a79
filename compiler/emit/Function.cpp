#include "emit/Function.h"

#include "emit/BoundChecks.h"
#include "emit/Operations.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Module.h"

#include "llvm/TargetParser/Triple.h"

#include <map>
#include <numeric>

using llvm::Value;

namespace bfly {
namespace {

/// A core that misses its cache of decoded instructions looks there again only after a taken
/// branch. So long bodies have a jump this often, or one miss would slow all the rest.
constexpr unsigned instructionsPerJump = 128;
/// LLVM prepares a basic block in time that is quadratic in its length, and joins them afterwards.
/// Bodies that are not too long stay whole, since a cut can cost a spill.
constexpr unsigned instructionsPerBlock = 1024;
constexpr size_t longestWholeBody = 4096;

class FunctionBuilder {
public:
  FunctionBuilder(llvm::Function &function, const Code &code)
      : function(function), module(*function.getParent()), code(code),
        builder(&function.getEntryBlock()), wordType(builder.getIntNTy(code.word.bits)),
        wordAlign(code.word.bits / 8), width(code.width()),
        vectorType(llvm::FixedVectorType::get(wordType, width)) {}

  void run() {
    bases = buildBuffers(function, code.buffers, code.word, *code.target);
    if (!code.table.empty())
      bases.push_back(buildTable());

    buildLoops(0, code.sharedLoops());
    Value *least = code.rounds() > 1 ? buildRounds() : buildLeast(nullptr);
    if (!least) {
      builder.CreateRetVoid();
      return;
    }
    builder.CreateRet(builder.CreateZExt(builder.CreateIsNull(builder.CreateIntMinReduce(least)),
                                         builder.getInt32Ty(), "flag"));
  }

private:
  /// One pointer for all the accesses to a buffer that move together.
  using Cursors = std::map<std::pair<unsigned, llvm::SmallVector<int64_t, 3>>, Value *>;
  using NewPhi = llvm::function_ref<llvm::PHINode *(Value *initial, const llvm::Twine &label)>;

  llvm::BasicBlock *newBlock(const llvm::Twine &name) {
    return llvm::BasicBlock::Create(module.getContext(), name, &function);
  }

  Value *buildTable() {
    llvm::LLVMContext &context = module.getContext();
    const std::vector<uint16_t> narrow(code.table.begin(), code.table.end());
    auto *words = code.word.bits == 16 ? llvm::ConstantDataArray::get(context, narrow)
                                       : llvm::ConstantDataArray::get(context, code.table);
    auto *table =
        new llvm::GlobalVariable(module, words->getType(), true, llvm::GlobalValue::InternalLinkage,
                                 words, function.getName() + ".table");
    table->setAlignment(llvm::Align(code.target->vectorBits / 8));
    // Stops LLVM from reading the table, and turning multiplies by its constants into shifts.
    table->setExternallyInitialized(true);
    return table;
  }

  void buildLoops(size_t begin, size_t end) {
    for (size_t number = begin; number < end; ++number) {
      const Loop &loop = code.loops[number];
      Cursors cursors;
      for (const Instruction &instruction : loop.body)
        if (instruction.touchesMemory())
          cursors[{instruction.access.buffer, instruction.access.strides}] =
              bases[instruction.access.buffer];
      values.assign(loop.body.size(), nullptr);
      for (auto [value, instruction] : llvm::zip(values, loop.body))
        if (instruction.hoisted)
          (value = buildAccess(instruction, cursors))->setName(instruction.name);
      buildNest(loop, "pass" + std::to_string(number), 0, cursors);
    }
  }

  /// Builds a loop around what `body` builds. That gets a function to make the loop's variables,
  /// each from its first value, and gives them their next values through `carry`.
  void buildCountedLoop(const std::string &name, unsigned trips,
                        llvm::function_ref<void(NewPhi)> body) {
    llvm::BasicBlock *before = builder.GetInsertBlock(), *head = newBlock(name);
    builder.CreateBr(head);
    builder.SetInsertPoint(head);
    sinceJump = sinceBlock = 0;
    auto phi = [&](Value *initial, const llvm::Twine &label) {
      llvm::PHINode *node = builder.CreatePHI(initial->getType(), 2, label);
      node->addIncoming(initial, before);
      return node;
    };
    llvm::PHINode *left = phi(builder.getInt64(trips), name + ".left");
    body(phi);
    Value *fewer = builder.CreateAdd(left, builder.getInt64(-1));
    carry(left, fewer);
    llvm::BasicBlock *after = newBlock(name + ".done");
    builder.CreateCondBr(builder.CreateIsNotNull(fewer), head, after);
    builder.SetInsertPoint(after);
  }

  void carry(Value *variable, Value *next) {
    llvm::cast<llvm::PHINode>(variable)->addIncoming(next, builder.GetInsertBlock());
  }

  /// Returns what `buildLeast` finds over all the rounds.
  Value *buildRounds() {
    for (auto [buffer, base] : llvm::zip(code.buffers, bases))
      base = advance(base, buffer.firstRound(code.rounds()));
    Value *least = nullptr;
    buildCountedLoop("round", code.rounds(), [&](NewPhi phi) {
      for (auto [buffer, base] : llvm::zip(code.buffers, bases))
        if (buffer.roundStride != 0)
          base = phi(base, "round." + buffer.name);
      Value *sofar =
          code.returnsFlag() ? phi(llvm::Constant::getAllOnesValue(vectorType), "least") : nullptr;
      buildLoops(code.sharedLoops(), code.loops.size());
      least = buildLeast(sofar);
      if (sofar)
        carry(sofar, least);
      for (auto [buffer, base] : llvm::zip(code.buffers, bases))
        if (buffer.roundStride != 0)
          carry(base, advance(base, buffer.roundStride));
    });
    return least;
  }

  /// The least, lane by lane, of `least` and the words that are tested for 0. Null if there are
  /// none. A word is 0 exactly if the least is, which takes no branch to find.
  Value *buildLeast(Value *least) {
    auto *type = llvm::FixedVectorType::get(wordType, code.lanes);
    llvm::SmallVector<int, 32> repeated;
    for (unsigned lane = 0; lane < width; ++lane)
      repeated.push_back(static_cast<int>(lane % code.lanes));
    for (auto [buffer, base] : llvm::zip(code.buffers, bases))
      for (unsigned offset = 0; buffer.testedForZero && offset < buffer.words;
           offset += code.lanes) {
        Value *words = builder.CreateAlignedLoad(type, advance(base, offset), wordAlign);
        if (code.lanes < width)
          words = builder.CreateShuffleVector(words, repeated);
        least = least ? builder.CreateBinaryIntrinsic(llvm::Intrinsic::umin, least, words) : words;
      }
    return least;
  }

  void buildNest(const Loop &loop, const std::string &name, unsigned depth, Cursors cursors) {
    if (depth == loop.pass.trips.size())
      return buildBody(loop, cursors);
    buildCountedLoop(name, loop.pass.trips[depth], [&](NewPhi phi) {
      for (auto &[key, cursor] : cursors)
        if (key.second[depth] != 0)
          cursor = phi(cursor, name + ".cursor");
      llvm::SmallVector<std::pair<Value *, unsigned>, 1> carries;
      for (auto [value, instruction] : llvm::zip(values, loop.body))
        if (instruction.kind == Instruction::Carry && depth + 1 == loop.pass.trips.size()) {
          value = phi(llvm::Constant::getNullValue(vectorType), instruction.name);
          carries.emplace_back(value, instruction.carried);
        }

      buildNest(loop, name + ".inner", depth + 1, cursors);

      for (auto [variable, carried] : carries)
        carry(variable, values[carried]);
      for (auto &[key, cursor] : cursors)
        if (key.second[depth] != 0)
          carry(cursor, advance(cursor, key.second[depth]));
    });
  }

  Value *advance(Value *pointer, int64_t words) {
    return words == 0 ? pointer : builder.CreateGEP(wordType, pointer, builder.getInt64(words));
  }

  void buildBody(const Loop &loop, const Cursors &cursors) {
    std::vector<bool> fenced(loop.body.size());
    for (const Instruction &user : loop.body)
      for (unsigned operand : user.operands)
        if (loop.body[operand].kind == Instruction::Shuffle && mayAbsorbShuffle(user))
          fenced[operand] = code.allocated;

    for (auto [position, value, instruction] : llvm::enumerate(values, loop.body)) {
      if (instruction.kind == Instruction::Carry && !value)
        value = llvm::Constant::getNullValue(vectorType);
      if (value)
        continue;
      value = instruction.touchesMemory() ? buildAccess(instruction, cursors)
                                          : buildComputation(instruction);
      if (!value->getType()->isVoidTy() && llvm::isa<llvm::Instruction>(value))
        value->setName(instruction.name);
      if (fenced[position])
        value = fence(value);
      // A load must stay next to the instruction that it folds into.
      if (code.allocated && !instruction.touchesMemory() && ++sinceJump >= instructionsPerJump)
        buildJump();
      if (!instruction.touchesMemory() &&
          ++sinceBlock >=
              (loop.body.size() > longestWholeBody ? instructionsPerBlock : longestWholeBody))
        continueInNewBlock();
    }
  }

  void continueInNewBlock() {
    llvm::BasicBlock *next = newBlock("more");
    builder.CreateBr(next);
    builder.SetInsertPoint(next);
    sinceBlock = 0;
  }

  void buildJump() {
    auto *type = llvm::FunctionType::get(builder.getVoidTy(), false);
    builder.CreateCall(llvm::InlineAsm::get(type, "jmp 1f\n1:", "", /*hasSideEffects=*/true));
    sinceJump = 0;
  }

  /// LLVM merges two shuffles into one that may take three, and a sum of 32-bit shuffles into a
  /// horizontal one, which is slower still.
  bool mayAbsorbShuffle(const Instruction &user) const {
    return user.kind == Instruction::Shuffle ||
           (user.kind == Instruction::Operation && code.word.bits == 32 &&
            (user.op == WordOp::Add || user.op == WordOp::Sub));
  }

  /// Hides where a value comes from, and costs no instruction.
  Value *fence(Value *vector) {
    // It is only for floats, and code that mentions one would need a symbol of Microsoft's library.
    if (llvm::Triple(module.getTargetTriple()).isWindowsMSVCEnvironment())
      return vector;
    auto *floats = llvm::FixedVectorType::get(builder.getFloatTy(), width * code.word.bits / 32);
    return builder.CreateBitCast(
        builder.CreateArithmeticFence(builder.CreateBitCast(vector, floats), floats), vectorType);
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
    // LLVM neither merges, moves nor forwards volatile accesses, but still folds them.
    const bool pinned = code.allocated;
    if (instruction.kind == Instruction::Broadcast)
      return builder.CreateVectorSplat(width,
                                       builder.CreateAlignedLoad(wordType, address, wordAlign));
    if (instruction.kind == Instruction::Store)
      return builder.CreateAlignedStore(resize(values[instruction.operands[0]], code.lanes),
                                        address, wordAlign, pinned);
    auto *type = llvm::FixedVectorType::get(wordType, code.lanes);
    return resize(builder.CreateAlignedLoad(type, address, wordAlign, pinned), width);
  }

  Value *buildComputation(const Instruction &instruction) {
    Value *a = values[instruction.operands.front()], *b = values[instruction.operands.back()];
    if (instruction.kind == Instruction::Check)
      return buildBoundCheck(builder, a, code.lanes, instruction.bound, instruction.name);
    if (instruction.kind == Instruction::Operation)
      return buildOperation(builder, instruction.op, a, b, instruction.distance, *code.target);
    if (instruction.kind == Instruction::EvenProducts)
      return buildEvenProducts(builder, instruction.op == WordOp::MulHigh, a, b);
    llvm::SmallVector<int, 16> mask(width);
    std::iota(mask.begin(), mask.end(), 0);
    for (auto [lane, picked] : llvm::zip(mask, instruction.mask))
      lane = picked / code.lanes * width + picked % code.lanes;
    return builder.CreateShuffleVector(a, b, mask);
  }

  llvm::Function &function;
  llvm::Module &module;
  const Code &code;
  llvm::IRBuilder<> builder;
  llvm::IntegerType *wordType;
  llvm::Align wordAlign;
  unsigned width;
  llvm::FixedVectorType *vectorType;

  /// For each buffer, and then the table.
  std::vector<Value *> bases;
  /// For each instruction of the current body.
  std::vector<Value *> values;
  unsigned sinceJump = 0;
  unsigned sinceBlock = 0;
};

} // namespace

llvm::Function *createFunction(llvm::Module &module, const std::string &symbol,
                               llvm::ArrayRef<Buffer> buffers, bool returnsFlag) {
  llvm::IRBuilder<> builder(module.getContext());
  const size_t parameters = llvm::count_if(
      buffers, [](const Buffer &buffer) { return buffer.kind != Buffer::Temporary; });
  auto *type =
      llvm::FunctionType::get(returnsFlag ? builder.getInt32Ty() : builder.getVoidTy(),
                              std::vector<llvm::Type *>(parameters, builder.getPtrTy()), false);
  auto *function = llvm::Function::Create(type, llvm::Function::ExternalLinkage, symbol, module);
  for (llvm::Argument &argument : function->args())
    argument.setName(buffers[argument.getArgNo()].name);
  llvm::BasicBlock::Create(module.getContext(), "entry", function);
  return function;
}

std::vector<Value *> buildBuffers(llvm::Function &function, llvm::ArrayRef<Buffer> buffers,
                                  WordType word, const Target &target) {
  llvm::IRBuilder<> builder(&function.getEntryBlock());
  std::vector<Value *> bases;
  llvm::append_range(bases, llvm::make_pointer_range(function.args()));
  for (const Buffer &buffer : buffers.drop_front(function.arg_size())) {
    auto *memory = builder.CreateAlloca(
        llvm::ArrayType::get(builder.getIntNTy(word.bits), buffer.words), nullptr, buffer.name);
    memory->setAlignment(llvm::Align(target.vectorBits / 8));
    bases.push_back(memory);
  }
  return bases;
}

llvm::Function *buildFunction(llvm::Module &module, const std::string &symbol, const Code &code) {
  llvm::Function *function = createFunction(module, symbol, code.buffers, code.returnsFlag());
  // Without this, LLVM spills vectors to slots that may straddle two cache lines.
  function->addFnAttr(llvm::Attribute::getWithStackAlignment(
      module.getContext(), llvm::Align(code.target->vectorBits / 8)));
  FunctionBuilder(*function, code).run();
  return function;
}

} // namespace bfly

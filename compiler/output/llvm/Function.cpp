// Translates scheduled instructions one for one, so that LLVM has nothing left to decide.

#include "output/llvm/Function.h"

#include "output/llvm/BoundChecks.h"
#include "output/llvm/Operations.h"
#include "target/Platform.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

#include <map>
#include <numeric>

using llvm::Value;

namespace bfly {
namespace {

/// LLVM prepares a basic block in time that is quadratic in its length, and joins them afterwards.
/// Bodies that are not too long stay whole, since a cut can cost a spill.
constexpr unsigned instructionsPerBlock = 1024;
constexpr size_t longestWholeBody = 4096;

class FunctionBuilder {
public:
  FunctionBuilder(llvm::Function &function, const Code &code)
      : function(function), module(*function.getParent()), code(code),
        platform(*code.target->platform), builder(&function.getEntryBlock()) {}

  /// The number, the description and the address of each buffer.
  auto buffers() { return llvm::zip(llvm::seq<size_t>(code.buffers.size()), code.buffers, bases); }

  void run() {
    bases = buildBuffers(function, code.buffers, *code.target);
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
    auto *words = code.type.word.bits == 16 ? llvm::ConstantDataArray::get(context, narrow)
                                            : llvm::ConstantDataArray::get(context, code.table);
    auto *table =
        new llvm::GlobalVariable(module, words->getType(), true, llvm::GlobalValue::InternalLinkage,
                                 words, function.getName() + ".table");
    table->setAlignment(llvm::Align(code.target->alignment()));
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
    sinceLoop = sinceBlock = 0;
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
    for (auto [number, buffer, base] : buffers())
      base = advance(base, number, buffer.firstRound(code.rounds()));
    Value *least = nullptr;
    buildCountedLoop("round", code.rounds(), [&](NewPhi phi) {
      for (auto [number, buffer, base] : buffers())
        if (buffer.roundStride != 0)
          base = phi(base, "round." + buffer.name);
      Value *sofar = code.returnsFlag()
                         ? phi(llvm::Constant::getAllOnesValue(registerOf(code.type)), "least")
                         : nullptr;
      buildLoops(code.sharedLoops(), code.loops.size());
      least = buildLeast(sofar);
      if (sofar)
        carry(sofar, least);
      for (auto [number, buffer, base] : buffers())
        if (buffer.roundStride != 0)
          carry(base, advance(base, number, buffer.roundStride));
    });
    return least;
  }

  /// The least, lane by lane, of `least` and the words that are tested for 0. Null if there are
  /// none. A word is 0 exactly if the least is, which takes no branch to find.
  Value *buildLeast(Value *least) {
    const unsigned lanes = code.type.lanes, width = registerOf(code.type)->getNumElements();
    llvm::SmallVector<int, 32> repeated;
    for (unsigned lane = 0; lane < width; ++lane)
      repeated.push_back(static_cast<int>(lane % lanes));
    for (auto [number, buffer, base] : buffers())
      for (unsigned offset = 0; buffer.testedForZero && offset < buffer.words; offset += lanes) {
        Value *words = builder.CreateAlignedLoad(typeOf(VectorType{buffer.word, lanes}),
                                                 advance(base, number, offset),
                                                 llvm::Align(buffer.word.bits / 8));
        if (lanes < width)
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
          value = phi(llvm::Constant::getNullValue(registerOf(instruction.type)), instruction.name);
          carries.emplace_back(value, instruction.carried);
        }

      buildNest(loop, name + ".inner", depth + 1, cursors);

      for (auto [variable, carried] : carries)
        carry(variable, values[carried]);
      for (auto &[key, cursor] : cursors)
        if (key.second[depth] != 0)
          carry(cursor, advance(cursor, key.first, key.second[depth]));
    });
  }

  llvm::IntegerType *typeOf(WordType word) { return builder.getIntNTy(word.bits); }
  llvm::FixedVectorType *typeOf(VectorType type) {
    return llvm::FixedVectorType::get(typeOf(type.word), type.lanes);
  }
  llvm::FixedVectorType *registerOf(VectorType type) {
    return typeOf(code.target->registerFor(type));
  }

  /// Moves a pointer into a buffer, or into the table, on by some of its words.
  Value *advance(Value *pointer, size_t buffer, int64_t words) {
    const WordType word = buffer < code.buffers.size() ? code.buffers[buffer].word : code.type.word;
    return words == 0 ? pointer : builder.CreateGEP(typeOf(word), pointer, builder.getInt64(words));
  }

  void buildBody(const Loop &loop, const Cursors &cursors) {
    std::vector<bool> fenced(loop.body.size());
    for (const Instruction &user : loop.body)
      for (unsigned operand : user.operands)
        if (platform.mayMerge(loop.body[operand], user))
          fenced[operand] = code.allocated;

    for (auto [position, value, instruction] : llvm::enumerate(values, loop.body)) {
      if (instruction.kind == Instruction::Carry && !value)
        value = llvm::Constant::getNullValue(registerOf(instruction.type));
      if (value)
        continue;
      value = instruction.touchesMemory() ? buildAccess(instruction, cursors)
                                          : buildComputation(instruction);
      if (!value->getType()->isVoidTy() && llvm::isa<llvm::Instruction>(value))
        value->setName(instruction.name);
      if (fenced[position] || instruction.isLandmark)
        value = platform.fence(builder, value);
      // A load must stay next to the instruction that it folds into.
      if (code.allocated && !instruction.touchesMemory())
        platform.afterComputation(builder, ++sinceLoop);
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

  Value *asBytes(Value *vector) {
    const unsigned bits = vector->getType()->getPrimitiveSizeInBits();
    return builder.CreateBitCast(vector, typeOf(VectorType{{8}, bits / 8}));
  }

  Value *buildPackedAccess(const Instruction &instruction, Value *address, bool pinned) {
    if (instruction.kind == Instruction::Store) {
      const auto picks =
          llvm::seq<int>(instruction.skipped, instruction.skipped + instruction.bytes);
      return builder.CreateAlignedStore(
          builder.CreateShuffleVector(asBytes(values[instruction.operands[0]]),
                                      llvm::to_vector(picks)),
          address, llvm::Align(1), pinned);
    }
    llvm::FixedVectorType *words = registerOf(instruction.type);
    const unsigned size = words->getPrimitiveSizeInBits() / 8;
    // LLVM would load a volatile block, and then shuffle it.
    const bool repeatsBlock =
        instruction.kind == Instruction::Broadcast && instruction.bytes == blockBytes;
    Value *bytes = builder.CreateAlignedLoad(typeOf(VectorType{{8}, instruction.bytes}), address,
                                             llvm::Align(1), pinned && !repeatsBlock);
    if (instruction.kind == Instruction::Load)
      return builder.CreateBitCast(resize(bytes, size), words);
    llvm::SmallVector<int, 64> repeated;
    for (unsigned byte = 0; byte < size; ++byte)
      repeated.push_back(static_cast<int>(byte % instruction.bytes));
    return builder.CreateBitCast(builder.CreateShuffleVector(bytes, repeated), words);
  }

  Value *buildByteShuffle(Value *words, llvm::ArrayRef<int> picks) {
    Value *bytes = asBytes(words);
    const int size = llvm::cast<llvm::FixedVectorType>(bytes->getType())->getNumElements();
    llvm::SmallVector<int, 64> mask(size, size);
    for (auto [byte, picked] : llvm::zip(mask, picks))
      byte = picked < 0 ? size : picked;
    return builder.CreateBitCast(
        builder.CreateShuffleVector(bytes, llvm::Constant::getNullValue(bytes->getType()), mask),
        words->getType());
  }

  /// Rings smaller than a register still compute in one, where no compiler makes a branch.
  Value *buildAccess(const Instruction &instruction, const Cursors &cursors) {
    const Access &access = instruction.access;
    const auto [word, lanes] = instruction.type;
    const unsigned width = registerOf(instruction.type)->getNumElements();
    const llvm::Align alignment(word.bits / 8);
    Value *address =
        advance(cursors.at({access.buffer, access.strides}), access.buffer, access.offset);
    // LLVM neither merges, moves nor forwards volatile accesses, but still folds them.
    const bool pinned = code.allocated;
    if (instruction.bytes != 0)
      return buildPackedAccess(instruction, address, pinned);
    if (instruction.kind == Instruction::Broadcast) {
      const unsigned period = instruction.period;
      Value *words = builder.CreateAlignedLoad(builder.getIntNTy(word.bits * period), address,
                                               alignment, pinned && period > 1);
      return builder.CreateBitCast(builder.CreateVectorSplat(width / period, words),
                                   registerOf(instruction.type));
    }
    if (instruction.kind == Instruction::Store)
      return builder.CreateAlignedStore(resize(values[instruction.operands[0]], lanes), address,
                                        alignment, pinned);
    Value *words = builder.CreateAlignedLoad(typeOf(instruction.type), address, alignment, pinned);
    return instruction.mask.empty() ? resize(words, width)
                                    : platform.pickAsLoaded(builder, words, instruction.mask);
  }

  Value *buildComputation(const Instruction &instruction) {
    llvm::SmallVector<Value *, maxOperands> operands;
    for (const unsigned operand : instruction.operands)
      operands.push_back(values[operand]);
    const unsigned lanes = instruction.type.lanes;
    if (instruction.kind == Instruction::Check)
      return buildBoundCheck(builder, operands[0], lanes, instruction.bound, instruction.subject);
    if (instruction.element)
      operands.back() = builder.CreateShuffleVector(
          operands.back(),
          llvm::SmallVector<int, 16>(registerOf(instruction.type)->getNumElements(),
                                     *instruction.element));
    if (instruction.kind == Instruction::Operation)
      return buildOperation(builder, *instruction.row, operands, instruction.distance);
    if (instruction.kind == Instruction::ByteShuffle)
      return buildByteShuffle(operands[0], instruction.mask);

    llvm::SmallVector<int, 16> mask(registerOf(instruction.type)->getNumElements());
    std::iota(mask.begin(), mask.end(), 0);
    for (auto [lane, picked] : llvm::zip(mask, instruction.mask))
      lane = picked / lanes * mask.size() + picked % lanes;
    return builder.CreateShuffleVector(operands.front(), operands.back(), mask);
  }

  llvm::Function &function;
  llvm::Module &module;
  const Code &code;
  const Platform &platform;
  llvm::IRBuilder<> builder;
  /// For each buffer, and then the table.
  std::vector<Value *> bases;
  /// For each instruction of the current body.
  std::vector<Value *> values;
  /// The computations since the last loop began, and since the last block did.
  unsigned sinceLoop = 0;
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
                                  const Target &target) {
  llvm::IRBuilder<> builder(&function.getEntryBlock());
  std::vector<Value *> bases;
  llvm::append_range(bases, llvm::make_pointer_range(function.args()));
  for (const Buffer &buffer : buffers.drop_front(function.arg_size())) {
    auto *memory = builder.CreateAlloca(
        llvm::ArrayType::get(builder.getIntNTy(buffer.word.bits), buffer.words), nullptr,
        buffer.name);
    memory->setAlignment(llvm::Align(target.alignment()));
    bases.push_back(memory);
  }
  return bases;
}

llvm::Function *buildFunction(llvm::Module &module, const std::string &symbol, const Code &code) {
  llvm::Function *function = createFunction(module, symbol, code.buffers, code.returnsFlag());
  // Without this, LLVM spills vectors to slots that may straddle two cache lines. Code that never
  // runs out of registers needs no frame at all.
  if (!code.allocated || code.parameters().size() < code.buffers.size())
    function->addFnAttr(llvm::Attribute::getWithStackAlignment(
        module.getContext(), llvm::Align(code.target->alignment())));
  FunctionBuilder(*function, code).run();
  return function;
}

} // namespace bfly

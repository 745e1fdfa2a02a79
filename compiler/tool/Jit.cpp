// Links the object with LLVM's ORC, and lays out the arrays that its kernels are called on.

#include "tool/Jit.h"

#include "output/llvm/MachineCode.h"
#include "tool/Progress.h"

#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/IR/IRBuilder.h"

namespace bfly {
namespace {

std::string entryName(const Kernel &kernel) { return kernel.symbol + ".entry"; }

/// Kernels differ in their number of arguments, so each gets a function that unpacks an array.
llvm::orc::ThreadSafeModule buildEntries(llvm::ArrayRef<const Plan *> plans) {
  auto context = std::make_unique<llvm::LLVMContext>();
  auto module = std::make_unique<llvm::Module>("entries", *context);
  llvm::IRBuilder<> builder(*context);
  llvm::Type *pointer = builder.getPtrTy(), *flag = builder.getInt32Ty();
  for (const Plan *plan : plans) {
    auto *entry =
        llvm::Function::Create(llvm::FunctionType::get(flag, pointer, false),
                               llvm::Function::ExternalLinkage, entryName(*plan->kernel), *module);
    builder.SetInsertPoint(llvm::BasicBlock::Create(*context, "", entry));
    std::vector<llvm::Value *> buffers;
    for (unsigned index = 0; index <= plan->kernel->arguments.size(); ++index)
      buffers.push_back(builder.CreateLoad(
          pointer, builder.CreateConstGEP1_32(pointer, entry->getArg(0), index)));
    const bool returnsFlag = plan->kernel->returnsFlag();
    auto *type = llvm::FunctionType::get(returnsFlag ? flag : builder.getVoidTy(),
                                         std::vector(buffers.size(), pointer), false);
    llvm::Value *call =
        builder.CreateCall(module->getOrInsertFunction(plan->kernel->symbol, type), buffers);
    builder.CreateRet(returnsFlag ? call : builder.getInt32(0));
  }
  return {std::move(module), std::move(context)};
}

} // namespace

Jit::Jit(std::unique_ptr<llvm::orc::LLJIT> engine) : engine(std::move(engine)) {}
Jit::Jit(Jit &&) noexcept = default;
Jit::~Jit() = default;

llvm::Expected<Jit> Jit::load(llvm::StringRef ir, const Build &build) {
  const Progress progress("generating machine code");
  BFLY_TRY(MachineCode object, emitMachineCode(ir, build.platform(), MachineCode::Object));
  BFLY_TRY(auto engine, llvm::orc::LLJITBuilder().create());
  BFLY_CHECK(engine->addObjectFile(llvm::MemoryBuffer::getMemBufferCopy(object.bytes)));
  BFLY_CHECK(engine->addIRModule(buildEntries(build.plans())));
  Jit jit(std::move(engine));
  for (const Plan *plan : build.plans()) {
    BFLY_TRY(auto address, jit.engine->lookup(entryName(*plan->kernel)));
    jit.entries.push_back(address.toPtr<Entry>());
  }
  return jit;
}

Arrays::Arrays(const Program &program, const Kernel &kernel, const Inputs &inputs)
    : program(program), kernel(kernel) {
  const size_t size = program.word.bits / 8;
  auto linesFor = [&](size_t words) { return words * size / sizeof(Line) + 1; };
  std::vector<size_t> firstLines{0, linesFor(kernel.result.words(program.ring))};
  for (const std::vector<int64_t> &words : inputs)
    firstLines.push_back(firstLines.back() + linesFor(words.size()));
  memory.resize(firstLines.back());
  for (size_t line : llvm::drop_end(firstLines))
    starts.push_back(&memory[line]);

  // Every target is little-endian, so a word is the first bytes of a wider integer.
  for (auto [words, start] : llvm::zip(inputs, llvm::drop_begin(starts)))
    for (auto [position, word] : llvm::enumerate(words))
      std::memcpy(static_cast<char *>(start) + position * size, &word, size);
}

std::vector<int64_t> Arrays::output() const {
  const size_t size = program.word.bits / 8;
  std::vector<int64_t> words(kernel.result.words(program.ring));
  for (auto [position, word] : llvm::enumerate(words)) {
    std::memcpy(&word, static_cast<const char *>(starts[0]) + position * size, size);
    word = program.word.read(word, kernel.result.range);
  }
  return words;
}

} // namespace bfly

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
    buffers.reserve(plan->kernel->arrayCount());
    for (unsigned index = 0; index < plan->kernel->arrayCount(); ++index)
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
  std::vector<size_t> firstLines{0};
  for (const Argument &array : kernel.arrays())
    firstLines.push_back(firstLines.back() + array.type.bytes(program.ring) / sizeof(Line) + 1);
  memory.resize(firstLines.back());
  for (size_t line : llvm::drop_end(firstLines))
    starts.push_back(&memory[line]);

  // Every target is little-endian, so an element is the first bytes of a wider integer.
  for (auto [index, values, argument] : llvm::enumerate(inputs, kernel.arguments)) {
    const size_t size = argument.type.unit().bits / 8;
    for (auto [position, value] : llvm::enumerate(values))
      std::memcpy(static_cast<char *>(starts[kernel.bufferOf(index)]) + position * size, &value,
                  size);
  }
}

std::vector<int64_t> Arrays::output() const {
  std::vector<int64_t> values;
  for (auto [result, start] : llvm::zip(kernel.results, starts)) {
    const Type &type = result.type;
    const size_t size = type.unit().bits / 8;
    for (size_t position = 0; position < type.units(program.ring); ++position) {
      int64_t value = 0;
      std::memcpy(&value, static_cast<const char *>(start) + position * size, size);
      values.push_back(type.unit().read(value, type.unitRange()));
    }
  }
  return values;
}

} // namespace bfly

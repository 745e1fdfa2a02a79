#include "tool/Jit.h"

#include "emit/Module.h"
#include "tool/Session.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/TargetParser/Host.h"

namespace bfly {
namespace {

std::string entryName(const Kernel &kernel) { return kernel.symbol + ".entry"; }

/// Kernels differ in their number of arguments, so each gets a function that unpacks an array.
llvm::orc::ThreadSafeModule buildEntries(llvm::ArrayRef<Plan> kernels) {
  auto context = std::make_unique<llvm::LLVMContext>();
  auto module = std::make_unique<llvm::Module>("entries", *context);
  llvm::IRBuilder<> builder(*context);
  llvm::Type *pointer = builder.getPtrTy(), *none = builder.getVoidTy();
  for (const Plan &plan : kernels) {
    auto *entry =
        llvm::Function::Create(llvm::FunctionType::get(none, pointer, false),
                               llvm::Function::ExternalLinkage, entryName(*plan.kernel), *module);
    builder.SetInsertPoint(llvm::BasicBlock::Create(*context, "", entry));
    std::vector<llvm::Value *> buffers;
    for (unsigned index = 0; index <= plan.kernel->arguments.size(); ++index)
      buffers.push_back(builder.CreateLoad(
          pointer, builder.CreateConstGEP1_32(pointer, entry->getArg(0), index)));
    auto *type = llvm::FunctionType::get(none, std::vector(buffers.size(), pointer), false);
    builder.CreateCall(module->getOrInsertFunction(plan.kernel->symbol, type), buffers)
        ->setTailCall();
    builder.CreateRetVoid();
  }
  return {std::move(module), std::move(context)};
}

} // namespace

Jit::Jit(std::unique_ptr<llvm::orc::LLJIT> engine) : engine(std::move(engine)) {}
Jit::Jit(Jit &&) noexcept = default;
Jit::~Jit() = default;

llvm::Expected<Jit> Jit::load(llvm::StringRef ir, llvm::ArrayRef<Plan> kernels,
                              const Target &target) {
  const llvm::StringMap<bool> available = llvm::sys::getHostCPUFeatures();
  for (llvm::StringRef feature : llvm::split(target.features, ','))
    if (!available.lookup(feature.ltrim('+')))
      return usageError("this processor cannot run " + target.name + " code");

  BFLY_TRY(MachineCode object, emitMachineCode(ir, MachineCode::Object, target));
  BFLY_TRY(auto engine, llvm::orc::LLJITBuilder().create());
  BFLY_CHECK(engine->addObjectFile(llvm::MemoryBuffer::getMemBufferCopy(object.bytes)));
  BFLY_CHECK(engine->addIRModule(buildEntries(kernels)));
  Jit jit(std::move(engine));
  for (const Plan &plan : kernels) {
    BFLY_TRY(auto address, jit.engine->lookup(entryName(*plan.kernel)));
    jit.entries.push_back(address.toPtr<Entry>());
    jit.outputRanges.push_back(plan.kernel->result.range);
  }
  return jit;
}

std::vector<int64_t> Jit::call(size_t kernel, const Program &program, const Inputs &inputs) const {
  std::vector<std::vector<uint16_t>> arrays{std::vector<uint16_t>(program.ring.n)};
  for (const std::vector<int64_t> &words : inputs)
    arrays.emplace_back(words.begin(), words.end());
  auto buffers = llvm::to_vector(llvm::map_range(arrays, [](auto &array) { return array.data(); }));
  entries[kernel](buffers.data());

  std::vector<int64_t> output;
  for (uint16_t word : arrays[0])
    output.push_back(program.word.read(word, outputRanges[kernel]));
  return output;
}

} // namespace bfly

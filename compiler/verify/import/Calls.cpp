// Reads each buffer and each call, and refuses any other instruction.

#include "verify/import/Calls.h"

#include "verify/import/Admit.h"

#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace bfly::verify {
namespace {

class CallReader {
public:
  CallReader(const Kernels &kernels, Width width) : kernels(kernels), width(width) {}

  void addBuffer(const Value &pointer, Region region) {
    positions[&pointer] = result.buffers.size();
    result.buffers.push_back(std::move(region));
  }
  Error read(const Instruction &instruction);

  Calls result;

private:
  Error readBuffer(const AllocaInst &stack);
  Error readCall(const CallInst &call);

  const Kernels &kernels;
  Width width;
  DenseMap<const Value *, unsigned> positions;
  uint64_t stackWords = 0;
};

Error CallReader::readBuffer(const AllocaInst &stack) {
  const std::optional<TypeSize> size = stack.getAllocationSize(stack.getModule()->getDataLayout());
  if (!stack.isStaticAlloca() || !size || size->isScalable() || stack.isSwiftError() ||
      stack.getAlign() < width.bytes())
    return createStringError("it is not a fixed allocation of aligned words");
  const uint64_t words = *size / width.bytes();
  if (words > maxWords - stackWords)
    return createStringError("its stack is too large");
  stackWords += words;
  addBuffer(stack, {Region::Stack, stack.hasName() ? ("%" + stack.getName()).str() : "the stack",
                    width, words});
  return Error::success();
}

Error CallReader::readCall(const CallInst &call) {
  const Kernel *callee = kernels.lookup(call.getCalledFunction());
  if (!callee || call.arg_size() != callee->contract.arrayCount())
    return createStringError("it calls something other than a kernel");
  Call &phase = result.calls.emplace_back(Call{callee, {}, false});
  for (unsigned output = 0; output < callee->contract.outputs.size(); ++output)
    phase.mayReadOutput |=
        !call.getCalledFunction()->hasParamAttribute(output, Attribute::WriteOnly);
  for (const Value *pointer : call.args()) {
    const auto position = positions.find(pointer);
    if (position == positions.end())
      return createStringError("it passes something other than a whole buffer");
    if (call.isTailCall() && isa<AllocaInst>(pointer))
      return createStringError("a tail call may not use the stack");
    phase.buffers.push_back(position->second);
  }
  return Error::success();
}

Error CallReader::read(const Instruction &instruction) {
  if (Error error = admitInstruction(instruction))
    return error;
  if (const auto *stack = dyn_cast<AllocaInst>(&instruction))
    return readBuffer(*stack);
  if (const auto *call = dyn_cast<CallInst>(&instruction))
    return readCall(*call);
  if (!isa<ReturnInst>(instruction))
    return createStringError("a kernel with phases may hold only buffers and calls");
  return Error::success();
}

} // namespace

Expected<Calls> importCalls(const Function &kernel, const Kernels &kernels) {
  const Contract &contract = kernels.at(&kernel)->contract;
  if (Error error = admitKernel(kernel, contract))
    return error;
  CallReader reader(kernels, contract.width());
  for (const llvm::Argument &argument : kernel.args()) {
    Expected<Region> region = admitArgument(argument, contract);
    if (!region)
      return region.takeError();
    reader.addBuffer(argument, std::move(*region));
  }
  // The first block ends in `ret`, so nothing else can run.
  for (const Instruction &instruction : kernel.getEntryBlock())
    if (Error error = reader.read(instruction))
      return createStringError("refused " + quote(instruction) + ": " + toString(std::move(error)));
  return std::move(reader.result);
}

} // namespace bfly::verify

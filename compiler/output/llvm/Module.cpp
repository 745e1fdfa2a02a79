// Puts the module together: phases, kernels, dispatchers, wipes and C signatures.

#include "output/llvm/Module.h"

#include "output/Describe.h"
#include "output/llvm/Contract.h"
#include "output/llvm/Dispatch.h"
#include "output/llvm/Function.h"
#include "output/llvm/Wipe.h"
#include "source/SourceError.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

namespace bfly {
namespace {

void makeInternal(llvm::Function &function) {
  function.setLinkage(llvm::Function::InternalLinkage);
  // The function must stay, for its contract to be about anything.
  function.addFnAttr(llvm::Attribute::NoInline);
}

/// Builds the function that runs a plan on one target, and those of its phases.
llvm::Function *buildKernel(llvm::Module &module, const std::string &symbol,
                            const LoweredKernel &lowered) {
  const Plan &plan = *lowered.plan;
  if (plan.isDirect())
    return buildFunction(module, symbol, lowered.phases[0]);

  llvm::Function *caller = createFunction(module, symbol, plan.buffers, false);
  const std::vector<llvm::Value *> bases =
      buildBuffers(*caller, plan.buffers, *lowered.phases[0].target);
  llvm::IRBuilder<> builder(&caller->getEntryBlock());
  for (auto [number, phase, code] : llvm::enumerate(plan.phases, lowered.phases)) {
    llvm::Function *callee =
        buildFunction(module, symbol + ".phase" + std::to_string(number + 1), code);
    const PlacedKernel &placed = phase.placed;
    attachContract(*callee, *placed.program, *placed.kernel, placed.network->orders);
    makeInternal(*callee);
    builder.CreateCall(callee, llvm::to_vector(llvm::map_range(
                                   phase.buffers, [&](unsigned b) { return bases[b]; })));
  }
  builder.CreateRetVoid();
  return caller;
}

/// Moves a kernel behind a function with the C signature that its `call` states.
void addAdapter(llvm::Function &plain, const Program &program, const Kernel &kernel) {
  llvm::IRBuilder<> builder(plain.getContext());
  llvm::SmallVector<llvm::Type *> types;
  for (const Parameter &parameter : kernel.call)
    types.push_back(parameter.kind == Parameter::Integer
                        ? llvm::cast<llvm::Type>(builder.getInt64Ty())
                        : builder.getPtrTy());
  plain.setName(kernel.symbol + ".plain");
  makeInternal(plain);
  auto *adapter =
      llvm::Function::Create(llvm::FunctionType::get(plain.getReturnType(), types, false),
                             llvm::Function::ExternalLinkage, kernel.symbol, plain.getParent());
  adapter->setMetadata("bfly.contract", plain.getMetadata("bfly.contract"));
  attachCall(*adapter, program, kernel);

  std::vector<llvm::Value *> arrays(plain.arg_size());
  for (auto [parameter, argument, name] :
       llvm::zip_equal(kernel.call, adapter->args(), Description::parameterNames(kernel))) {
    argument.setName(name);
    if (parameter.isResult())
      arrays[parameter.result] = &argument;
    if (parameter.isArgument())
      arrays[kernel.bufferOf(parameter.argument)] = &argument;
  }
  builder.SetInsertPoint(llvm::BasicBlock::Create(plain.getContext(), "entry", adapter));
  llvm::CallInst *call = builder.CreateCall(&plain, arrays);
  call->setTailCall();
  builder.CreateRet(kernel.returnsFlag() ? call : nullptr);
}

/// Gives a target to the functions that have none yet.
void assignTarget(llvm::Module &module, const Target &target, const Cpu &cpu) {
  for (llvm::Function &function : module) {
    if (function.isDeclaration() || function.hasFnAttribute("target-cpu"))
      continue;
    function.addFnAttr(llvm::Attribute::NoUnwind);
    function.setUWTableKind(llvm::UWTableKind::Default);
    // A large frame must not jump the guard page. On Windows, LLVM always sees to that.
    if (!llvm::Triple(module.getTargetTriple()).isOSWindows())
      function.addFnAttr("probe-stack", "inline-asm");
    // Otherwise an optimiser may turn a loop that copies into a call of memcpy.
    function.addFnAttr("no-builtins");
    function.addFnAttr("target-cpu", target.platform->baseCpu());
    function.addFnAttr("tune-cpu", cpu.name);
    target.platform->markFunction(function, target);
  }
}

/// Only the code generator knows how much stack there is to wipe, so it runs once without.
llvm::Error addWipes(llvm::Module &module, const Platform &platform,
                     llvm::ArrayRef<llvm::Function *> kernels) {
  std::string ir;
  llvm::raw_string_ostream(ir) << module;
  BFLY_TRY(const MachineCode measured, emitMachineCode(ir, platform, MachineCode::Object));
  for (llvm::Function *kernel : kernels)
    addWipe(*kernel, platform, measured);
  return llvm::Error::success();
}

} // namespace

llvm::Expected<std::string> emitIR(const Build &build) {
  const Program &program = *build.program;
  llvm::LLVMContext context;
  llvm::Module module(program.name, context);
  BFLY_CHECK(setTriple(module, build.platform(), build.triple()));

  const bool dispatches = build.variants.size() > 1;
  llvm::Function *chooser = dispatches ? buildChooser(module, build) : nullptr;
  assignTarget(module, *build.variants.back().target, *build.cpu);
  std::vector<llvm::Function *> kernels;
  for (auto [index, plan] : llvm::enumerate(build.plans())) {
    const Kernel &kernel = *plan->kernel;
    std::vector<llvm::Function *> functions;
    for (const Variant &variant : build.variants) {
      const std::string suffix = dispatches ? "." + variant.target->name.str() : "";
      const LoweredKernel &lowered = variant.kernels[index];
      functions.push_back(buildKernel(module, kernel.symbol + suffix, lowered));
      attachContract(*functions.back(), program, kernel, lowered.plan->orders);
      assignTarget(module, *variant.target, *build.cpu);
    }
    llvm::append_range(kernels, functions);
    if (!dispatches)
      continue;
    for (llvm::Function *function : functions)
      makeInternal(*function);
    attachContract(*buildDispatcher(*plan, *chooser, functions), program, kernel, plan->orders);
    assignTarget(module, *build.variants.back().target, *build.cpu);
  }
  if (build.wipes)
    BFLY_CHECK(addWipes(module, build.platform(), kernels));
  for (const Plan *plan : build.plans())
    if (build.honoursCalls && !plan->kernel->call.empty())
      addAdapter(*module.getFunction(plan->kernel->symbol), program, *plan->kernel);
  assignTarget(module, *build.variants.back().target, *build.cpu);
  for (llvm::Function &function : module)
    if (build.hidden && !function.isDeclaration() && !function.hasLocalLinkage())
      function.setVisibility(llvm::Function::HiddenVisibility);

  std::string text = lineComment(";", Description(build).banner()) + "\n";
  llvm::raw_string_ostream(text) << module;
  return text;
}

} // namespace bfly

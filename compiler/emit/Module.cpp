#include "emit/Module.h"

#include "emit/Contract.h"
#include "emit/Function.h"

#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"

namespace bfly {
namespace {

constexpr llvm::StringLiteral triple = "x86_64-pc-linux-gnu";

/// What a call touches besides its frame: the return address, the padding that aligns the frame,
/// and the red zone below it.
constexpr uint64_t frameOverhead = 8 + 32 + 128;

bool setUpLLVM() {
  LLVMInitializeX86TargetInfo();
  LLVMInitializeX86Target();
  LLVMInitializeX86TargetMC();
  LLVMInitializeX86AsmPrinter();
  // The instructions are already in order, and their addresses are already a pointer and an
  // offset. LLVM would reorder the first, and add an index to the second, which costs a micro-op.
  const char *options[] = {"bfly", "-enable-misched=false", "-disable-lsr"};
  return llvm::cl::ParseCommandLineOptions(std::size(options), options, "", &llvm::errs());
}

llvm::Expected<std::unique_ptr<llvm::TargetMachine>> createMachine(const Target &target) {
  static const bool ready = setUpLLVM();
  std::string problem = "LLVM lacks an option of its code generator";
  const llvm::Target *backEnd = llvm::TargetRegistry::lookupTarget(triple, problem);
  if (!ready || !backEnd)
    return errorAt({}, problem);
  llvm::TargetOptions options;
  options.MCOptions.AsmVerbose = true;
  return std::unique_ptr<llvm::TargetMachine>(backEnd->createTargetMachine(
      triple, target.baseCpu, target.features, options, llvm::Reloc::PIC_));
}

/// LLVM tells the size of a frame only by warning that it is too large.
struct FrameSizeListener : llvm::DiagnosticHandler {
  explicit FrameSizeListener(MachineCode &code) : code(code) {}

  bool handleDiagnostics(const llvm::DiagnosticInfo &diagnostic) override {
    const auto *frame = llvm::dyn_cast<llvm::DiagnosticInfoStackSize>(&diagnostic);
    if (frame)
      code.stackUse[frame->getFunction().getName().str()] += frame->getStackSize();
    return frame != nullptr;
  }

  MachineCode &code;
};

} // namespace

llvm::Expected<std::string> emitIR(const Program &program, llvm::ArrayRef<LoweredKernel> kernels,
                                   const Target &target, const Cpu &cpu) {
  BFLY_TRY(auto machine, createMachine(target));
  llvm::LLVMContext context;
  llvm::Module module(program.name, context);
  module.setTargetTriple(triple);
  module.setDataLayout(machine->createDataLayout());
  module.setPICLevel(llvm::PICLevel::BigPIC);

  for (const LoweredKernel &lowered : kernels)
    attachContract(*buildFunction(module, lowered.plan->kernel->symbol, lowered.phases[0],
                                  program.word, target),
                   program, lowered.plan->phases[0].placed);
  for (llvm::Function &function : module) {
    if (function.isDeclaration())
      continue;
    function.addFnAttr(llvm::Attribute::NoUnwind);
    function.setUWTableKind(llvm::UWTableKind::Default);
    // Otherwise an optimiser may turn a loop that copies into a call of memcpy.
    function.addFnAttr("no-builtins");
    function.addFnAttr("target-cpu", target.baseCpu);
    function.addFnAttr("target-features", target.features);
    function.addFnAttr("tune-cpu", cpu.name);
  }
  std::string text;
  llvm::raw_string_ostream(text) << module;
  return text;
}

llvm::Expected<MachineCode> emitMachineCode(llvm::StringRef ir, MachineCode::Form form,
                                            const Target &target) {
  BFLY_TRY(auto machine, createMachine(target));
  MachineCode code;
  llvm::LLVMContext context;
  context.setDiagnosticHandler(std::make_unique<FrameSizeListener>(code));
  llvm::SMDiagnostic problem;
  std::unique_ptr<llvm::Module> module = llvm::parseAssemblyString(ir, problem, context);
  if (!module)
    return errorAt({}, "LLVM rejects the emitted IR: " + problem.getMessage());
  for (llvm::Function &function : *module)
    if (!function.isDeclaration()) {
      function.addFnAttr("warn-stack-size", "0");
      code.stackUse[function.getName().str()] = frameOverhead;
    }

  llvm::SmallString<0> bytes;
  llvm::raw_svector_ostream stream(bytes);
  llvm::legacy::PassManager passes;
  if (machine->addPassesToEmitFile(passes, stream, nullptr,
                                   form == MachineCode::Object
                                       ? llvm::CodeGenFileType::ObjectFile
                                       : llvm::CodeGenFileType::AssemblyFile))
    return errorAt({}, "LLVM cannot write machine code for " + triple);
  passes.run(*module);
  code.bytes = bytes.str();
  return code;
}

} // namespace bfly

// Runs LLVM's code generator on the proved text, and collects each function's use of the stack.

#include "output/llvm/MachineCode.h"

#include "source/SourceError.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Target/TargetMachine.h"

namespace bfly {
namespace {

/// Room for a frame to grow by a line, as it may when the code is compiled for another system.
constexpr uint64_t frameSlack = 64;

#if LLVM_VERSION_MAJOR >= 21
llvm::Triple asArgument(const llvm::Triple &triple) { return triple; }
#else
std::string asArgument(const llvm::Triple &triple) { return triple.str(); }
#endif

/// LLVM's options are global, and can be set only once. One run writes for one platform.
bool setUpLLVM(const Platform &platform) {
  platform.initialise();
  // The instructions are already in order, and their addresses are already a pointer and an
  // offset. LLVM would reorder the first, and add an index to the second, which costs a micro-op.
  // Registers are handed out in one sweep, which never spills where the values fit.
  std::vector<const char *> options{"bfly", "-enable-misched=false", "-disable-post-ra",
                                    "-greedy-reverse-local-assignment", "-disable-lsr"};
  llvm::append_range(options, platform.codeGenOptions());
  return llvm::cl::ParseCommandLineOptions(options.size(), options.data(), "", &llvm::errs());
}

/// Each function carries its own features.
llvm::Expected<std::unique_ptr<llvm::TargetMachine>> createMachine(const Platform &platform,
                                                                   const llvm::Triple &triple) {
  static const bool ready = setUpLLVM(platform);
  std::string problem = "LLVM lacks an option of its code generator";
  const llvm::Target *backEnd = llvm::TargetRegistry::lookupTarget(asArgument(triple), problem);
  if (!ready || !backEnd)
    return errorAt({}, problem);
  llvm::TargetOptions options;
  options.MCOptions.AsmVerbose = true;
  return std::unique_ptr<llvm::TargetMachine>(backEnd->createTargetMachine(
      asArgument(triple), platform.baseCpu(), "", options, llvm::Reloc::PIC_));
}

using FrameSizes = std::map<const llvm::Function *, uint64_t>;

/// LLVM tells the size of a frame only by warning that it is too large.
struct FrameSizeListener : llvm::DiagnosticHandler {
  explicit FrameSizeListener(FrameSizes &sizes) : sizes(sizes) {}

  bool handleDiagnostics(const llvm::DiagnosticInfo &diagnostic) override {
    const auto *frame = llvm::dyn_cast<llvm::DiagnosticInfoStackSize>(&diagnostic);
    if (frame)
      sizes[&frame->getFunction()] = frame->getStackSize();
    return frame != nullptr;
  }

  FrameSizes &sizes;
};

/// Its own frame, and the most that a function it calls uses. No kernel is recursive.
uint64_t stackUseOf(const llvm::Function &function, FrameSizes &sizes, const Platform &platform) {
  uint64_t deepest = 0;
  for (const llvm::BasicBlock &block : function)
    for (const llvm::Instruction &instruction : block)
      if (const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction))
        if (const llvm::Function *callee = call->getCalledFunction();
            callee && !callee->isDeclaration())
          deepest = std::max(deepest, stackUseOf(*callee, sizes, platform));
  return platform.callOverhead() + frameSlack + sizes[&function] + deepest;
}

/// A mark of one character is doubled, since with one hash a line could be a directive to the
/// preprocessor.
std::string openingComment(llvm::StringRef ir, llvm::StringRef mark) {
  std::string comment;
  for (; ir.starts_with(";"); ir = ir.split('\n').second)
    comment +=
        (mark + (mark.size() == 1 ? mark : "") + ir.split('\n').first.drop_front() + "\n").str();
  return comment + "\n";
}

} // namespace

llvm::Error setTriple(llvm::Module &module, const Platform &platform, llvm::StringRef triple) {
  const llvm::Triple parsed(triple);
  BFLY_TRY(auto machine, createMachine(platform, parsed));
  module.setTargetTriple(asArgument(parsed));
  module.setDataLayout(machine->createDataLayout());
  module.setPICLevel(llvm::PICLevel::BigPIC);
  platform.markModule(module);
  return llvm::Error::success();
}

llvm::Expected<MachineCode>
emitMachineCode(llvm::StringRef ir, const Platform &platform, MachineCode::Form form,
                llvm::StringRef otherTriple,
                llvm::function_ref<void(const llvm::Module &, MachineCode &)> finish) {
  FrameSizes frameSizes;
  llvm::LLVMContext context;
  context.setDiagnosticHandler(std::make_unique<FrameSizeListener>(frameSizes));
  llvm::SMDiagnostic problem;
  std::unique_ptr<llvm::Module> module = llvm::parseAssemblyString(ir, problem, context);
  if (!module)
    return errorAt({}, "LLVM rejects the emitted IR: " + problem.getMessage());
  if (!otherTriple.empty())
    module->setTargetTriple(asArgument(llvm::Triple(otherTriple)));
  const llvm::Triple triple(module->getTargetTriple());
  BFLY_TRY(auto machine, createMachine(platform, triple));
  module->setDataLayout(machine->createDataLayout());
  FrameSizes frameLimits;
  for (llvm::Function &function : *module)
    if (!function.isDeclaration()) {
      frameLimits[&function] =
          function.getFnAttributeAsParsedInteger("warn-stack-size", UINT64_MAX);
      function.addFnAttr("warn-stack-size", "0");
    }

  llvm::SmallString<0> bytes;
  llvm::raw_svector_ostream stream(bytes);
  llvm::legacy::PassManager passes;
  if (machine->addPassesToEmitFile(passes, stream, nullptr,
                                   form == MachineCode::Object
                                       ? llvm::CodeGenFileType::ObjectFile
                                       : llvm::CodeGenFileType::AssemblyFile))
    return errorAt({}, "LLVM cannot write machine code for " + triple.str());
  passes.run(*module);

  MachineCode code;
  code.bytes =
      (form == MachineCode::Assembly ? openingComment(ir, platform.commentMark(triple.str()))
                                     : "") +
      bytes.str().str();
  for (const auto &[function, limit] : frameLimits) {
    const std::string name = function->getName().str();
    if (frameSizes[function] > limit)
      return errorAt({}, "'" + name + "' has more stack than its wipe clears",
                     "report this as a bug in bfly");
    code.frames[name] = frameSizes[function] + frameSlack;
    code.stackUse[name] = stackUseOf(*function, frameSizes, platform);
  }
  if (finish)
    finish(*module, code);
  return code;
}

} // namespace bfly

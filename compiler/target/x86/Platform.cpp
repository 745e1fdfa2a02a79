// What LLVM must be told to write x86-64 code that is hardened, and that keeps bfly's schedule.

#include "source/SourceError.h"
#include "target/x86/Detect.h"
#include "target/x86/Tables.h"
#include "verify/isa/x86/Wipe.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/TargetParser/Triple.h"

namespace bfly::x86 {
namespace {

/// A core that misses its cache of decoded instructions looks there again only after a taken
/// branch. So long bodies have a jump this often, or one miss would slow all the rest.
constexpr unsigned computationsPerJump = 128;

/// Without these, LLVM may use two shuffles where one with a mask in memory does.
constexpr llvm::StringLiteral shuffleTuning =
    ",+fast-variable-perlane-shuffle,+fast-variable-crosslane-shuffle";

class X86Platform : public Platform {
public:
  llvm::StringRef defaultTriple() const override { return "x86_64-pc-linux-gnu"; }

  llvm::Expected<std::string> normaliseTriple(llvm::StringRef triple) const override {
    llvm::Triple parsed(llvm::Triple::normalize(triple));
    const bool known = (isUnixWithElf(parsed) && !parsed.isX32()) ||
                       (parsed.isMacOSX() && parsed.isOSBinFormatMachO()) ||
                       (parsed.isOSWindows() && parsed.isOSBinFormatCOFF());

    if (parsed.getArch() != llvm::Triple::x86_64 || !known)
      return errorAt({}, "the triple '" + triple + "' is not supported",
                     "use x86_64-pc-linux-gnu, x86_64-unknown-freebsd, x86_64-apple-macosx, "
                     "x86_64-pc-windows-msvc or the like; for AArch64, add --target neon, and for "
                     "other machines, write C with --target scalar");
    // Apple's linker warns of an object that names no version. This is the first with a platform.
    if (parsed.isMacOSX() && parsed.getOSMajorVersion() == 0)
      parsed.setOSName("macosx10.14");
    // It has other spellings, such as amd64.
    return "x86_64-" + llvm::StringRef(parsed.str()).split('-').second.str();
  }

  void initialise() const override {
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86Target();
    LLVMInitializeX86TargetMC();
    LLVMInitializeX86AsmPrinter();
    // Jumps, wipes and the dispatcher's questions are inline assembly.
    LLVMInitializeX86AsmParser();
  }

  llvm::StringRef baseCpu() const override { return "x86-64"; }

  std::vector<const char *> codeGenOptions() const override {
    return {"-x86-machine-combiner=false"};
  }

  uint64_t callOverhead() const override {
    constexpr uint64_t returnAddress = 8, alignment = 64, redZone = 128;
    return returnAddress + alignment + redZone;
  }

  /// Marks the code for CET, the processor's checks on indirect branches and returns. A linker
  /// turns them off for a whole library if one object is not marked. Windows has no mark.
  void markModule(llvm::Module &module) const override {
    if (!llvm::Triple(module.getTargetTriple()).isOSWindows())
      for (const char *flag : {"cf-protection-branch", "cf-protection-return"})
        module.addModuleFlag(llvm::Module::Min, flag, 1);
  }

  void markFunction(llvm::Function &function, const Target &target) const override {
    if (!target.features.empty())
      function.addFnAttr("target-features", (target.features + shuffleTuning).str());
    // Tuned for an Intel server, LLVM would split each vector in two.
    if (target.vectorBits > 256)
      function.addFnAttr("min-legal-vector-width", std::to_string(target.vectorBits));
  }

  /// LLVM merges two shuffles into one that may take three, and a sum of 32-bit shuffles into a
  /// horizontal one, which is slower still. Where a shift drops whole bytes, it leaves rubbish in
  /// them, and the verifier cannot follow that.
  bool mayMerge(const Instruction &operand, const Instruction &user) const override {
    const bool isWideSum =
        user.type.word.bits == 32 && (user.is(WordOp::Add) || user.is(WordOp::Sub));
    const bool dropsBytes = user.is(WordOp::ShiftLeft) && user.distance >= 8;
    return operand.shuffles() ? user.shuffles() || isWideSum || dropsBytes
                              : dropsBytes && !operand.touchesMemory();
  }

  void afterComputation(llvm::IRBuilderBase &builder, unsigned count) const override {
    if (count % computationsPerJump != 0)
      return;
    auto *type = llvm::FunctionType::get(builder.getVoidTy(), false);
    builder.CreateCall(llvm::InlineAsm::get(type, "jmp 1f\n1:", "", /*hasSideEffects=*/true));
  }

  llvm::Value *buildChoice(llvm::IRBuilderBase &builder,
                           llvm::ArrayRef<const Target *> targets) const override {
    return x86::buildChoice(builder, targets);
  }

  /// The verifier admits just one text, so it is taken from there.
  llvm::InlineAsm *wipeAssembly(const llvm::Function &function) const override {
    return verify::x86::wipeAssembly(function);
  }

  llvm::StringRef rustFeatureTest() const override { return "std::is_x86_feature_detected!"; }
  llvm::StringRef rustAssemblyOptions() const override { return ", att_syntax"; }

  llvm::StringRef commentMark(llvm::StringRef) const override { return "#"; }

  std::vector<SourceSystem> sourceSystems() const override {
    // With no version in Apple's triple, the assembler names the one that the library is built for.
    return {{"defined(__x86_64__) && defined(__LP64__) && defined(__ELF__)", defaultTriple()},
            {"defined(__x86_64__) && defined(__APPLE__)", "x86_64-apple-macosx"}};
  }
};

} // namespace

const Platform &platform() {
  static const X86Platform x86;
  return x86;
}

} // namespace bfly::x86

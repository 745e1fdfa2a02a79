// What LLVM must be told to write AArch64 code that is hardened, and that keeps bfly's schedule.

#include "source/SourceError.h"
#include "target/Code.h"
#include "target/aarch64/Tables.h"
#include "verify/isa/aarch64/Wipe.h"

#include "llvm/IR/Function.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/TargetParser/Triple.h"

namespace bfly::aarch64 {
namespace {

/// BTI lets an indirect branch land only on a marked instruction. A linker turns it off for a whole
/// library if one object lacks the mark.
constexpr llvm::StringLiteral bti = "branch-target-enforcement";

class AArch64Platform : public Platform {
public:
  llvm::StringRef defaultTriple() const override { return "aarch64-unknown-linux-gnu"; }

  llvm::Expected<std::string> normaliseTriple(llvm::StringRef triple) const override {
    llvm::Triple parsed(llvm::Triple::normalize(triple));
    const bool isApple = parsed.isMacOSX() && parsed.isOSBinFormatMachO();
    if (parsed.getArch() != llvm::Triple::aarch64 || parsed.isArm64e() ||
        parsed.getEnvironment() == llvm::Triple::GNUILP32 || !(isApple || isUnixWithElf(parsed)))
      return errorAt(
          {}, "the triple '" + triple + "' is not supported",
          "for --target neon, use aarch64-unknown-linux-gnu, arm64-apple-macosx or the like");
    // Apple's linker warns of an object that names no version. This is the first for its own cores.
    if (isApple && parsed.getOSMajorVersion() == 0)
      parsed.setOSName("macosx11.0");
    return (isApple ? "arm64-" : "aarch64-") +
           llvm::StringRef(parsed.str()).split('-').second.str();
  }

  void initialise() const override {
    LLVMInitializeAArch64TargetInfo();
    LLVMInitializeAArch64Target();
    LLVMInitializeAArch64TargetMC();
    LLVMInitializeAArch64AsmPrinter();
    // The wipe is inline assembly.
    LLVMInitializeAArch64AsmParser();
  }

  llvm::StringRef baseCpu() const override { return "generic"; }

  std::vector<const char *> codeGenOptions() const override { return {}; }

  /// The return address is part of the frame, which may be realigned.
  uint64_t callOverhead() const override { return 16; }

  void markModule(llvm::Module &module) const override {
    module.addModuleFlag(llvm::Module::Min, bti, 1);
  }

  void markFunction(llvm::Function &function, const Target &) const override {
    // Apple and Android keep x18 for themselves, so a wipe could not clear it.
    function.addFnAttr("target-features", "+neon,+reserve-x18");
    function.addFnAttr(bti);
  }

  /// Of two products in a difference, LLVM would make the first a multiply-add, and negate the
  /// second.
  bool mayMerge(const Instruction &operand, const Instruction &user) const override {
    return operand.is(WordOp::MulLow) && user.row && user.row->pattern && user.row->work.tied;
  }

  llvm::InlineAsm *wipeAssembly(const llvm::Function &function) const override {
    return verify::aarch64::wipeAssembly(function.getContext());
  }

  llvm::StringRef commentMark(llvm::StringRef triple) const override {
    return llvm::Triple(triple).isOSBinFormatMachO() ? ";" : "//";
  }

  std::vector<SourceSystem> sourceSystems() const override {
    return {{"defined(__AARCH64EL__) && defined(__LP64__) && defined(__ELF__)", defaultTriple()},
            {"defined(__AARCH64EL__) && defined(__LP64__) && defined(__APPLE__)",
             "arm64-apple-macosx"}};
  }
};

} // namespace

const Platform &platform() {
  static const AArch64Platform aarch64;
  return aarch64;
}

} // namespace bfly::aarch64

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

/// An ELF object without these notes would weaken the program that links it. The note of a property
/// holds the sizes of its name and its data, its type, "GNU", and the property's type, size and
/// bits.
constexpr llvm::StringLiteral emptyObject = R"(#elif defined(__ELF__)

/* No code, so it needs no executable stack, and is fit for every check on branches and returns. */
	.section .note.GNU-stack,"",%progbits
#if defined(__aarch64__) && defined(__LP64__)
	.section .note.gnu.property,"a",%note
	.p2align 3
	.long 4, 16, 5
	.asciz "GNU"
	.long 0xc0000000, 4, 7, 0
#elif defined(__i386__) || defined(__x86_64__)
	.section .note.gnu.property,"a",%note
	.p2align 2
	.long 4, 12, 5
	.asciz "GNU"
	.long 0xc0000002, 4, 3
#endif

#endif
)";

/// LLVM's only free fence is for floats. With a mask, the vector is shuffled first.
llvm::Value *fenceAsFloats(llvm::IRBuilderBase &builder, llvm::Value *vector,
                           llvm::ArrayRef<int> mask) {
  llvm::Type *type = vector->getType();
  // Code that mentions a float would need a symbol of Microsoft's library.
  if (llvm::Triple(builder.GetInsertBlock()->getModule()->getTargetTriple())
          .isWindowsMSVCEnvironment())
    return mask.empty() ? vector : builder.CreateShuffleVector(vector, mask);
  auto *floats =
      llvm::FixedVectorType::get(builder.getFloatTy(), type->getPrimitiveSizeInBits() / 32);
  vector = builder.CreateBitCast(vector, floats);
  if (!mask.empty())
    vector = builder.CreateShuffleVector(vector, mask);
  return builder.CreateBitCast(builder.CreateArithmeticFence(vector, floats), type);
}

class X86Platform : public Platform {
public:
  llvm::StringRef defaultTriple() const override { return "x86_64-pc-linux-gnu"; }

  llvm::Expected<std::string> normaliseTriple(llvm::StringRef triple) const override {
    llvm::Triple parsed(llvm::Triple::normalize(triple));
    const bool isUnix = parsed.isOSLinux() || parsed.isOSFreeBSD() || parsed.isOSNetBSD() ||
                        parsed.isOSOpenBSD() || parsed.isOSDragonFly();
    const bool known = (isUnix && parsed.isOSBinFormatELF() && !parsed.isX32()) ||
                       (parsed.isMacOSX() && parsed.isOSBinFormatMachO()) ||
                       (parsed.isOSWindows() && parsed.isOSBinFormatCOFF());
    auto isPlain = [](char c) { return llvm::isAlnum(c) || llvm::StringRef("-_.").contains(c); };
    if (parsed.getArch() != llvm::Triple::x86_64 || !known || !llvm::all_of(triple, isPlain))
      return errorAt({}, "the triple '" + triple + "' is not supported",
                     "use x86_64-pc-linux-gnu, x86_64-unknown-freebsd, x86_64-apple-macosx, "
                     "x86_64-pc-windows-msvc or the like; for other machines, write C with "
                     "--target portable");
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
  /// horizontal one, which is slower still.
  bool mayAbsorbShuffle(const Instruction &user) const override {
    return user.kind == Instruction::Shuffle ||
           (user.type.word.bits == 32 && (user.is(WordOp::Add) || user.is(WordOp::Sub)));
  }

  llvm::Value *fence(llvm::IRBuilderBase &builder, llvm::Value *vector) const override {
    return fenceAsFloats(builder, vector, {});
  }

  /// Only vmovshdup, which is for floats, does that in the load unit.
  llvm::Value *pickAsLoaded(llvm::IRBuilderBase &builder, llvm::Value *vector,
                            llvm::ArrayRef<int> mask) const override {
    return fenceAsFloats(builder, vector, mask);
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

  llvm::StringRef commentMark() const override { return "#"; }

  std::vector<SourceSystem> sourceSystems() const override {
    // With no version in Apple's triple, the assembler names the one that the library is built for.
    return {{"defined(__x86_64__) && defined(__LP64__) && defined(__ELF__)", defaultTriple()},
            {"defined(__x86_64__) && defined(__APPLE__)", "x86_64-apple-macosx"}};
  }

  llvm::StringRef sourceForOthers() const override { return emptyObject; }
};

} // namespace

const Platform &platform() {
  static const X86Platform x86;
  return x86;
}

} // namespace bfly::x86

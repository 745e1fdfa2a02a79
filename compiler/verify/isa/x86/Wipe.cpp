// Writes the text of a wipe, and recognises a call of exactly that text.

#include "verify/isa/x86/Wipe.h"

#include "verify/isa/Isa.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace bfly::verify::x86 {
namespace {

struct Registers {
  unsigned bytes;
  /// Stores the first of them.
  StringLiteral store;
};
constexpr Registers sse{16, "movups %xmm0"}, avx{32, "vmovups %ymm0"}, avx512{64, "vmovups %zmm0"};

class Assembly {
public:
  explicit Assembly(Registers registers) : registers(registers) {
    clearVectors();
    clearStack();
    // These are all that a caller does not expect to find as it left them.
    for (const StringRef name : {"eax", "ecx", "edx", "esi", "edi", "r8d", "r9d", "r10d", "r11d"}) {
      lines.push_back(formatv("xorl %{0}, %{0}", name));
      clobbered.push_back(name.str());
    }
    clobbered.insert(clobbered.end(), {"flags", "memory"});
  }

  std::string text() const { return join(lines, "\n"); }
  std::string constraints() const { return "i,~{" + join(clobbered, "},~{") + "}"; }

private:
  void clearVectors() {
    for (unsigned number = 0; number < 16; ++number) {
      lines.push_back(registers.bytes == sse.bytes
                          ? formatv("xorps %xmm{0}, %xmm{0}", number)
                          : formatv("vxorps %xmm{0}, %xmm{0}, %xmm{0}", number));
      clobbered.push_back(formatv("xmm{0}", number));
    }
    if (registers.bytes != avx512.bytes)
      return;
    for (unsigned number = 16; number < 32; ++number) {
      lines.push_back(formatv("vpxord %xmm{0}, %xmm{0}, %xmm{0}", number));
      clobbered.push_back(formatv("xmm{0}", number));
    }
    for (unsigned number = 0; number < 8; ++number) {
      lines.push_back(formatv("kxorw %k{0}, %k{0}, %k{0}", number));
      clobbered.push_back(formatv("k{0}", number));
    }
  }

  /// The stack pointer goes down with the stores, so that they pass no guard page. After the first
  /// line of 64 bytes it is aligned.
  void clearStack() {
    lines.insert(lines.end(), {"movq %rsp, %rax", "leaq -${0:c}(%rsp), %rcx"});
    pushLine();
    lines.insert(lines.end(), {"addq $$63, %rsp", "andq $$-64, %rsp", "1:"});
    pushLine();
    lines.insert(lines.end(), {"cmpq %rcx, %rsp", "ja 1b", "movq %rax, %rsp"});
    if (registers.bytes != sse.bytes)
      lines.emplace_back("vzeroupper");
  }

  void pushLine() {
    lines.emplace_back("subq $$64, %rsp");
    for (unsigned offset = 0; offset < 64; offset += registers.bytes)
      lines.push_back(formatv("{0}, {1}(%rsp)", registers.store, offset));
  }

  Registers registers;
  std::vector<std::string> lines, clobbered;
};

} // namespace

InlineAsm *wipeAssembly(const Function &function) {
  const auto features = split(function.getFnAttribute("target-features").getValueAsString(), ',');
  const Assembly assembly(is_contained(features, "+avx512vl") ? avx512
                          : is_contained(features, "+avx2")   ? avx
                                                              : sse);
  LLVMContext &context = function.getContext();
  auto *type = FunctionType::get(Type::getVoidTy(context), Type::getInt64Ty(context), false);
  return InlineAsm::get(type, assembly.text(), assembly.constraints(), /*hasSideEffects=*/true);
}

bool isWipe(const CallInst &call) {
  return call.isInlineAsm() && call.getCalledOperand() == wipeAssembly(*call.getFunction()) &&
         mayWipe(call, Triple::x86_64);
}

} // namespace bfly::verify::x86

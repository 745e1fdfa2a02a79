// The instruction is patched into a function that loads every register before it and stores them
// after it.

#include "isa/x86/Cpu.h"

#include "verify/isa/x86/Processor.h"
#include "verify/object/Assemble.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/TargetParser/Host.h"

#include <sys/mman.h>

#include <csetjmp>
#include <csignal>
#include <cstring>

using llvm::formatv;

namespace bfly::verify::test {
namespace {

/// The state has a page of its own, since a store near code is slow.
constexpr size_t codeStart = 4096, pageSize = 8192, slotSize = 16;

sigjmp_buf afterFault;

std::string transfer(bool loads) {
  std::string text;
  auto move = [&](const char *mnemonic, const std::string &name, size_t offset) {
    text += formatv(loads ? "{0} {1}, [rip + state + {2}]\n" : "{0} [rip + state + {2}], {1}\n",
                    mnemonic, name, offset);
  };
  const bool isWide = Cpu::has("avx512");
  for (size_t number = 0; number < Cpu::vectorCount(); ++number)
    move("vmovups", (isWide ? "zmm" : "ymm") + std::to_string(number), 64 * number);
  for (size_t number = 0; isWide && number < 8; ++number)
    move("kmovq", "k" + std::to_string(number), offsetof(CpuState, masks) + 8 * number);
  const std::array names{"rax", "rcx", "rdx", "rbx", "",    "rbp", "rsi", "rdi",
                         "r8",  "r9",  "r10", "r11", "r12", "r13", "r14", "r15"};
  for (size_t number = 0; number < names.size(); ++number)
    if (*names[number] != 0)
      move("mov", names[number], offsetof(CpuState, integers) + 8 * number);
  return text + formatv(loads ? "push qword ptr [rip + state + {0}]\npopfq\n"
                              : "pushfq\npop qword ptr [rip + state + {0}]\n",
                        offsetof(CpuState, flags))
                    .str();
}

} // namespace

bool Cpu::has(llvm::StringRef feature) {
  static const llvm::StringMap<bool> features = llvm::sys::getHostCPUFeatures();
  if (feature == "avx512")
    return has("avx512f") && has("avx512bw") && has("avx512vl");
  if (feature == "vnni")
    return has("avx512vnni") && has("avxvnni");
  return features.lookup(feature == "sse4" ? "sse4.2" : feature);
}

Cpu::Cpu() {
  x86::initialise();
  const std::string text =
      formatv(".intel_syntax noprefix\nstate: .space {0}\npush rbx; push rbp; push r12; push r13; "
              "push r14; push r15\n{1}slot: .space {2}\n{3}"
              "pop r15; pop r14; pop r13; pop r12; pop rbp; pop rbx; vzeroupper; ret\n",
              codeStart, transfer(true), slotSize, transfer(false));
  const std::string object = cantFail(assemble({text, "the stub"}, "x86_64-unknown-linux-gnu"));
  const Image image = cantFail(link({{object, "the stub"}}));
  const Address address = cantFail(image.find("slot"));
  slot = address.offset;
  page = static_cast<uint8_t *>(mmap(nullptr, pageSize, PROT_READ | PROT_WRITE | PROT_EXEC,
                                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  llvm::copy(image.sections[address.section].bytes, page);
  for (const int fault : {SIGILL, SIGSEGV})
    std::signal(fault, [](int) { siglongjmp(afterFault, 1); });
}

Cpu::~Cpu() {
  for (const int fault : {SIGILL, SIGSEGV})
    std::signal(fault, SIG_DFL);
  munmap(page, pageSize);
}

bool Cpu::run(llvm::StringRef instruction, CpuState &state) {
  constexpr uint8_t nop = 0x90;
  constexpr size_t rsi = 6;
  std::memset(page + slot, nop, slotSize);
  llvm::copy(instruction, page + slot);
  state.integers[rsi] = reinterpret_cast<uintptr_t>(page + offsetof(CpuState, memory));
  std::memcpy(page, &state, sizeof state);
  if (sigsetjmp(afterFault, 1) != 0)
    return false;
  reinterpret_cast<void (*)()>(page + codeStart)();
  std::memcpy(&state, page, sizeof state);
  return true;
}

} // namespace bfly::verify::test

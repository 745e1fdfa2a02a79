// The names of the registers, and which of them a function must preserve.

#include "verify/isa/x86/Registers.h"

#include "llvm/BinaryFormat/ELF.h"

using namespace llvm;

namespace bfly::verify::x86 {
namespace {

/// Of its lowest 8, 4, 2 and 1 bytes.
std::array<std::string, 4> namesOf(unsigned number) {
  if (number >= R8) {
    const std::string stem = "r" + std::to_string(number);
    return {stem, stem + "d", stem + "w", stem + "b"};
  }
  const std::string stem = std::array{"ax", "cx", "dx", "bx", "sp", "bp", "si", "di"}[number];
  return {"r" + stem, "e" + stem, stem, stem.substr(0, number < Rsp ? 1 : 2) + "l"};
}

Register maskRegister(unsigned number) { return {masksStart + number * maskBits, maskBits}; }

StringMap<Register> nameRegisters() {
  StringMap<Register> named;
  for (unsigned number = 0; number < integerCount; ++number) {
    for (const auto &[index, name] : enumerate(namesOf(number)))
      named[name] = integerRegister(number, integerBytes >> index);
    if (number < Rsp)
      named[namesOf(number)[2].substr(0, 1) + "h"] = {number * integerBytes + 1, 1};
  }
  for (unsigned number = 0; number < 32; ++number)
    for (const auto &[index, stem] : enumerate(std::array{"zmm", "ymm", "xmm"}))
      named[stem + std::to_string(number)] = vectorRegister(number, vectorBytes >> index);
  for (unsigned number = 0; number < 8; ++number)
    named["k" + std::to_string(number)] = maskRegister(number);
  return named;
}

Convention describeSystemV() {
  Convention convention{
      {},
      {},
      integerRegister(Rsp),
      integerRegister(Rax, 4),
      {.redZone = 128, .stackAlignment = 16, .pointerRelocation = ELF::R_X86_64_64}};
  for (unsigned number = 0; number < integerCount; ++number)
    convention.registers.push_back({namesOf(number)[0], integerRegister(number),
                                    number == Rbx || number == Rbp || number >= 12});
  for (unsigned number = 0; number < 32; ++number)
    convention.registers.push_back(
        {"vector register " + std::to_string(number), vectorRegister(number)});
  for (unsigned number = 0; number < 8; ++number)
    convention.registers.push_back({"k" + std::to_string(number), maskRegister(number)});
  convention.registers.push_back({"the flags", {flagsStart, flagCount}});
  for (const unsigned number : {Rdi, Rsi, Rdx, Rcx, R8, R9})
    convention.arguments.push_back(integerRegister(number));
  return convention;
}

} // namespace

std::optional<Register> findRegister(StringRef name) {
  static const StringMap<Register> named = nameRegisters();
  const auto entry = named.find(name);
  return entry == named.end() ? std::nullopt : std::optional(entry->second);
}

const Convention &systemV() {
  static const Convention convention = describeSystemV();
  return convention;
}

} // namespace bfly::verify::x86

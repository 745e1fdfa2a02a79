// The names of the registers, and which of them a function must preserve.

#include "verify/isa/aarch64/Registers.h"

#include "llvm/BinaryFormat/ELF.h"

using namespace llvm;

namespace bfly::verify::aarch64 {
namespace {

Convention describe() {
  Convention convention{
      {},
      {},
      integerRegister(stackNumber),
      integerRegister(0, 4),
      {.redZone = 0, .stackAlignment = 16, .pointerRelocation = ELF::R_AARCH64_ABS64}};
  for (unsigned number = 0; number < registerCount; ++number)
    convention.registers.push_back({number == stackNumber ? "sp" : "x" + std::to_string(number),
                                    integerRegister(number), number >= 19 && number < linkNumber});
  // Of v8 to v15, only the low halves are preserved.
  for (unsigned number = 0; number < registerCount; ++number) {
    const Register low = vectorRegister(number, vectorBytes / 2);
    convention.registers.push_back({"d" + std::to_string(number), low, number / 8 == 1});
    convention.registers.push_back(
        {"v" + std::to_string(number), {low.start + low.size, low.size}});
  }
  convention.registers.push_back({"the flags", {flagsStart, flagCount}});
  for (unsigned number = 0; number < 8; ++number)
    convention.arguments.push_back(integerRegister(number));
  return convention;
}

} // namespace

const Convention &callingConvention() {
  static const Convention convention = describe();
  return convention;
}

} // namespace bfly::verify::aarch64

// Where each register of x86-64 lies in the register file, and the System V calling convention.

#pragma once

#include "verify/trace/Processor.h"

namespace bfly::verify::x86 {

constexpr unsigned integerBytes = 8, vectorBytes = 64, maskBits = 64;

/// In the order of their encoding.
enum Integer : unsigned { Rax, Rcx, Rdx, Rbx, Rsp, Rbp, Rsi, Rdi, R8, R9 };
enum Flag : unsigned { Carry, Zero, Sign, Overflow };
constexpr unsigned integerCount = 16, flagCount = 4;

constexpr unsigned vectorsStart = integerCount * integerBytes;
constexpr unsigned masksStart = vectorsStart + 32 * vectorBytes;
constexpr unsigned flagsStart = masksStart + 8 * maskBits;

constexpr Register integerRegister(unsigned number, unsigned size = integerBytes) {
  return {number * integerBytes, size};
}
constexpr Register vectorRegister(unsigned number, unsigned size = vectorBytes) {
  return {vectorsStart + number * vectorBytes, size};
}

/// By the name that the disassembler gives it.
std::optional<Register> findRegister(llvm::StringRef name);

const Convention &systemV();

} // namespace bfly::verify::x86

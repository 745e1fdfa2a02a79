// The register file of AArch64, and its calling convention.

#pragma once

#include "verify/trace/Processor.h"

namespace bfly::verify::aarch64 {

constexpr unsigned integerBytes = 8, vectorBytes = 16;
/// The stack pointer counts as the last of the integer registers.
constexpr unsigned linkNumber = 30, stackNumber = 31, registerCount = 32;

enum Flag { Negative, Zero, Carry, Overflow };
constexpr unsigned flagCount = 4;

constexpr unsigned vectorsStart = registerCount * integerBytes;
constexpr unsigned flagsStart = vectorsStart + registerCount * vectorBytes;

constexpr Register integerRegister(unsigned number, unsigned size = integerBytes) {
  return {number * integerBytes, size};
}
constexpr Register vectorRegister(unsigned number, unsigned size = vectorBytes) {
  return {vectorsStart + number * vectorBytes, size};
}

/// Arm's own, which Linux follows.
const Convention &callingConvention();

} // namespace bfly::verify::aarch64

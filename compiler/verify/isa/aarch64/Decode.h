// Reads one instruction with LLVM's disassembler. It works from the text, which has one name for
// the many encodings of an operation. Only the base instruction set, Armv8.0 with NEON, is read.

#pragma once

#include "verify/isa/aarch64/Registers.h"

namespace bfly::verify::aarch64 {

constexpr unsigned instructionBytes = 4;

struct Operand {
  /// A name is a condition, or what to prefetch. A lane is one element of a vector register.
  enum Kind { Integer, ZeroRegister, Vector, Lane, Immediate, Name };

  Kind kind = Immediate;
  Register place{};
  /// The bytes in each element. A register that is named as one number has one element.
  unsigned element = 0;
  int64_t number = 0;
  /// The name itself, or a shift or an extension such as "lsl" or "sxtw", by `amount` bits.
  std::string word{};
  unsigned amount = 0;

  bool isInVector() const { return kind == Vector || kind == Lane; }
};

/// The part in square brackets, and what follows it.
struct Addressing {
  enum Mode { Plain, MovesBefore, MovesAfter };

  Mode mode = Plain;
  Register base{};
  Operand offset{};
};

struct Instruction {
  std::string mnemonic;
  /// The destination is first, and each register of a list is one.
  llvm::SmallVector<Operand, 4> operands;
  std::optional<Addressing> memory;
  /// If set, the linker fills in its immediate, which is 0 in the file.
  const Relocation *relocation = nullptr;
};

class Decoder {
public:
  explicit Decoder(const Image &image);

  llvm::Expected<Instruction> decode(Address address) const;
  std::string textAt(Address address) const;

private:
  /// Empty if the bytes are no instruction, or one whose effect is not defined.
  std::string disassemble(Address address) const;

  const Image &image;
  std::unique_ptr<void, void (*)(void *)> disassembler;
};

} // namespace bfly::verify::aarch64

// Reads one instruction with LLVM's disassembler. It works from the text in Intel's syntax, which
// has one name for the many encodings of an operation and states the size of each operand.

#pragma once

#include "verify/isa/x86/Registers.h"

namespace bfly::verify::x86 {

struct Operand {
  enum Kind { Integer, Vector, Mask, Immediate, Memory };
  Kind kind = Immediate;
  /// In bytes, and in bits for a mask. It is 0 for an immediate or a bare address.
  unsigned size = 0;
  /// A register's place in the register file.
  unsigned start = 0;
  /// An immediate, or the displacement of an address.
  int64_t number = 0;
  /// If set, the linker fills in `number`.
  const Relocation *relocation = nullptr;

  std::optional<Register> base{};
  std::optional<Register> index{};
  unsigned scale = 1;
  /// Whether the address counts from the next instruction, or from the thread's own data.
  bool isRelative = false;
  bool isOfThread = false;
  /// How many times an element of memory is repeated.
  unsigned copies = 1;
};

struct Instruction {
  enum Encoding { Legacy, Vex, Evex };
  Encoding encoding = Legacy;
  std::string mnemonic;
  /// The destination is first.
  llvm::SmallVector<Operand, 3> operands;
  /// Elements whose bit in it is clear keep their value, or become 0.
  std::optional<Register> mask;
  bool zeroes = false;
  /// Whether it has the prefix that makes an operation 16 bits wide.
  bool isShortened = false;
  unsigned length = 0;
  /// How far before its end the relocated field starts, if it has one.
  unsigned relocatedFromEnd = 0;
};

/// Whether it names the symbol's entry in the global offset table.
bool isThroughTable(const Relocation &relocation);

class Decoder {
public:
  explicit Decoder(const Image &image);

  llvm::Expected<Instruction> decode(Address address) const;
  std::string textAt(Address address) const;

private:
  /// Gives the length too, which is 0 if the bytes are no instruction.
  std::pair<std::string, unsigned> disassemble(llvm::StringRef bytes) const;
  bool hasIdlePrefix(llvm::StringRef bytes, llvm::StringRef text) const;
  llvm::Error relocate(Instruction &instruction, std::string bytes, unsigned offset,
                       const Relocation &relocation) const;

  const Image &image;
  std::unique_ptr<void, void (*)(void *)> disassembler;
};

} // namespace bfly::verify::x86

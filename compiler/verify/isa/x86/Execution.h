// One instruction as it runs: reads and writes its operands, so that a model need only compute.

#pragma once

#include "verify/isa/x86/Decode.h"

#include <functional>

namespace bfly::verify::x86 {

class Execution;

struct Model {
  enum Form {
    /// Not a vector instruction.
    Scalar,
    /// Its legacy form has the same operands as the one that starts with v.
    Unary,
    /// In its legacy form, the destination is the first source too.
    Binary,
  };
  Form form = Scalar;
  std::function<void(Execution &)> run;
  /// The extension that has it, if that is not the first with its encoding.
  llvm::StringRef feature{};
};

/// Those of vector instructions are by their names without the v.
using Models = llvm::StringMap<Model>;

void addScalarModels(Models &models);
void addMaskModels(Models &models);
void addArithmeticModels(Models &models);
void addMoveModels(Models &models);
void addShuffleModels(Models &models);

/// The letters for elements of 1, 2, 4 and 8 bytes.
constexpr std::pair<const char *, unsigned> elementSizes[] = {
    {"b", 1}, {"w", 2}, {"d", 4}, {"q", 8}};
/// Most shuffles stay within blocks of this many bytes.
constexpr unsigned blockBytes = 16;

class Execution {
public:
  Execution(const Instruction &instruction, Address address, State &state)
      : instruction(instruction), state(state), alu(state.alu),
        after{address.section, address.offset + instruction.length} {}

  size_t count() const { return instruction.operands.size(); }
  /// One that is missing stops the path.
  const Operand &operator[](unsigned position);
  bool is(unsigned position, Operand::Kind kind) { return (*this)[position].kind == kind; }
  /// Of the destination.
  unsigned size() { return (*this)[0].size; }
  bool areOneRegister(unsigned first, unsigned second);
  /// The last operand, as a byte.
  uint8_t immediate();

  /// An immediate has the size of the destination.
  Bytes read(unsigned position);
  /// The same, if it has at least that size. It is cut to that.
  Bytes read(unsigned position, unsigned size);
  /// Reads only the elements that the mask keeps.
  Bytes readKept(unsigned position, unsigned element);
  Value addressOf(unsigned position);
  /// Where a jump or a call goes.
  Value target();

  /// Writes the destination. The mask, if it has one, goes by elements of the given size.
  void write(View bytes, unsigned element = 0);
  void writeTo(unsigned position, View bytes);
  void setInteger(unsigned number, View value);
  /// Writes the destination, which is a mask register.
  void writeTruths(View truths);
  /// The mask's bit for an element.
  Byte keeps(unsigned element) const;

  Byte flag(Flag which) const { return state.read({flagsStart + which, 1})[0]; }
  void setFlags(Byte carry, Byte zero, Byte sign, Byte overflow) {
    state.write(flagsStart, {carry, zero, sign, overflow});
  }
  void refuse() {
    state.path.stop(Obstacle::Unsupported, "this form of an instruction is not known");
  }

  const Instruction &instruction;
  State &state;
  Alu &alu;
  const Address after;
  /// Whether a whole vector in memory must be aligned.
  bool needsAlignment = instruction.encoding == Instruction::Legacy;

private:
  Value displacementOf(const Operand &operand, bool isRelative);
  uint64_t alignmentOf(const Operand &operand) const {
    return needsAlignment && operand.size >= blockBytes ? operand.size : 1;
  }
  Bytes load(unsigned position);
};

/// Element `index` of a vector.
inline View elementOf(View vector, unsigned index, unsigned size) {
  return vector.slice(index * size, size);
}

} // namespace bfly::verify::x86

// One instruction as it runs: reads and writes its operands, so that a model need only compute.

#pragma once

#include "verify/isa/aarch64/Decode.h"

#include "llvm/ADT/StringMap.h"

#include <functional>

namespace bfly::verify::aarch64 {

class Execution;

/// By mnemonic. One such as `add` has a model for the integer registers, and another for vectors.
using Models = llvm::StringMap<std::function<void(Execution &)>>;

void addScalarModels(Models &models);
void addControlModels(Models &models);
void addTransferModels(Models &models);
void addArithmeticModels(Models &models);
void addShuffleModels(Models &models);

class Execution {
public:
  Execution(const Instruction &instruction, Address address, State &state)
      : instruction(instruction), state(state), alu(state.alu), address(address) {}

  size_t count() const { return instruction.operands.size(); }
  /// One that is missing stops the path.
  const Operand &operator[](unsigned position);
  bool is(unsigned position, Operand::Kind kind) { return (*this)[position].kind == kind; }
  /// Of the first operand.
  unsigned size() { return (*this)[0].place.size; }
  unsigned lanes(unsigned position = 0) {
    return (*this)[position].place.size / (*this)[position].element;
  }
  uint64_t immediate(unsigned position);

  /// A register as it is.
  Bytes read(unsigned position);
  /// A register or an immediate, after its extension and its shift, in so many bytes.
  Value evaluate(const Operand &operand, unsigned size);
  Value evaluate(unsigned position) { return evaluate((*this)[position], size()); }
  /// What goes with lane `index` of `lanes`: that element, or the one that stands for all. An
  /// operand with twice the elements gives those of its upper half.
  Value element(unsigned position, unsigned index, unsigned lanes);

  /// Clears the rest of the register, unless the operand is a lane.
  void writeTo(unsigned position, View bytes);
  void write(View bytes) { writeTo(0, bytes); }
  /// Writes the first operand, lane by lane.
  void writeLanes(llvm::function_ref<Value(unsigned index)> lane);

  /// What its last operand or its relocation names, counting from the instruction.
  Value target();
  /// adrp gives the page of that address, or of the entry for it in the global offset table. Such a
  /// value is of use only to an instruction whose relocation adds the rest of the same address.
  Value page();
  Value completeAddress(View page);

  Byte flag(Flag which) const { return state.read({flagsStart + which, 1})[0]; }
  /// Such as "ne".
  Byte holds(llvm::StringRef condition);

  void refuse() {
    state.path.stop(Obstacle::Unsupported, "this form of an instruction is not known");
  }

  const Instruction &instruction;
  State &state;
  Alu &alu;

private:
  const Address address;
};

/// Marks the bytes of an address, so that they are no longer taken for it. No two tags mix.
enum Tag : uint8_t { PageTag = 8, TablePageTag = 16, SignedTag = 24 };
Value tagged(View address, Tag tag);

} // namespace bfly::verify::aarch64

// Addresses, relocations, masks, and what a write does to the rest of a register.

#include "verify/isa/x86/Execution.h"

#include "llvm/BinaryFormat/ELF.h"

using namespace llvm;

namespace bfly::verify::x86 {
namespace {

/// Where the thread's data has the guard of -fstack-protector.
constexpr int64_t canaryOffset = 40;

} // namespace

const Operand &Execution::operator[](unsigned position) {
  static const Operand missing;
  if (position < count())
    return instruction.operands[position];
  refuse();
  return missing;
}

bool Execution::areOneRegister(unsigned first, unsigned second) {
  const Operand &x = (*this)[first], &y = (*this)[second];
  return x.kind <= Operand::Mask && x.kind == y.kind && x.start == y.start;
}

uint8_t Execution::immediate() {
  if (!is(count() - 1, Operand::Immediate))
    refuse();
  return (*this)[count() - 1].number;
}

/// The number in an operand, or the address that it stands for.
Value Execution::displacementOf(const Operand &operand, bool isRelative) {
  const Relocation *relocation = operand.relocation;
  if (!relocation)
    return isRelative ? state.memory.addressOf({.symbol = {}, .target = after}, operand.number)
                      : valueOf(operand.number, integerBytes);
  if (!relocation->target)
    state.path.stop(Obstacle::Unsupported, "it needs " + relocation->symbol +
                                               ", which no file defines, or more than one does");
  const bool countsFromField =
      relocation->type == ELF::R_X86_64_PC32 || relocation->type == ELF::R_X86_64_PLT32;
  // These fields are extended with their sign, which R_X86_64_32 does not allow for.
  if (countsFromField != isRelative || isThroughTable(*relocation) ||
      relocation->type == ELF::R_X86_64_32)
    refuse();
  return state.memory.addressOf(*relocation, relocation->addend +
                                                 (isRelative ? instruction.relocatedFromEnd : 0));
}

Value Execution::addressOf(unsigned position) {
  const Operand &operand = (*this)[position];
  if (operand.kind != Operand::Memory || operand.isOfThread)
    refuse();
  Value address = displacementOf(operand, operand.isRelative);
  if (operand.base)
    address = numberOf(address) == 0U ? Value(state.read(*operand.base))
                                      : alu.apply(Op::Add, state.read(*operand.base), address);
  if (!operand.index)
    return address;
  const View index = state.read(*operand.index);
  return alu.apply(Op::Add, address,
                   operand.scale == 1 ? Value(index)
                                      : alu.shift(Op::Shl, index, Log2_32(operand.scale)));
}

Value Execution::target() {
  if (instruction.isShortened || count() != 1 ||
      (!is(0, Operand::Immediate) && size() != integerBytes))
    refuse();
  return is(0, Operand::Immediate) ? displacementOf((*this)[0], true) : Value(read(0));
}

Bytes Execution::load(unsigned position) {
  const Operand &operand = (*this)[position];
  const Relocation *relocation = operand.relocation;
  if (operand.size == integerBytes && relocation && isThroughTable(*relocation) &&
      operand.isRelative && !operand.isOfThread && relocation->target &&
      relocation->addend + instruction.relocatedFromEnd == 0)
    return Bytes(
        state.memory.addressOf({.symbol = relocation->symbol, .target = relocation->target}, 0));
  Bytes bytes;
  if (operand.size == integerBytes && operand.isOfThread && operand.number == canaryOffset &&
      !operand.base && !operand.index && !operand.isRelative && !relocation) {
    for (uint32_t index = 0; index < integerBytes; ++index)
      bytes.push_back({Byte::Initial, 0, 0, UINT32_MAX - index});
    return bytes;
  }
  if (operand.size == 0)
    refuse();
  return state.load(addressOf(position), std::max(operand.size, 1U), alignmentOf(operand));
}

Bytes Execution::read(unsigned position) {
  const Operand &operand = (*this)[position];
  if (operand.kind == Operand::Immediate) {
    const unsigned wanted = position == 0 ? integerBytes : std::min(size(), integerBytes);
    Bytes value(displacementOf(operand, false));
    if (operand.relocation && wanted < integerBytes)
      value = Bytes(wanted, {Byte::Setting});
    value.resize(std::max(wanted, 1U));
    return value;
  }
  if (operand.kind != Operand::Memory)
    return Bytes(state.read({operand.start, operand.size}));
  const Bytes loaded = load(position);
  Bytes bytes;
  for (unsigned copy = 0; copy < operand.copies; ++copy)
    append_range(bytes, loaded);
  return bytes;
}

Bytes Execution::read(unsigned position, unsigned size) {
  Bytes bytes = read(position);
  if (bytes.size() < size)
    refuse();
  bytes.resize(size);
  return bytes;
}

Byte Execution::keeps(unsigned element) const {
  return instruction.mask ? state.read(*instruction.mask)[element] : Byte::known(1);
}

Bytes Execution::readKept(unsigned position, unsigned element) {
  if (!instruction.mask || !is(position, Operand::Memory) || needsAlignment)
    return read(position, size());
  const Value address = addressOf(position);
  Bytes bytes;
  for (unsigned at = 0; at < size(); at += element)
    append_range(bytes,
                 keeps(at / element) == Byte::known(0)
                     ? Bytes(element)
                     : state.load(alu.apply(Op::Add, address, valueOf(at, integerBytes)), element));
  return bytes;
}

void Execution::setInteger(unsigned number, View value) {
  state.write(integerRegister(number).start,
              alu.resize(value, value.size() == 4 ? integerBytes : value.size(), false));
}

void Execution::writeTo(unsigned position, View bytes) {
  const Operand &operand = (*this)[position];
  if (operand.kind == Operand::Immediate || bytes.size() != operand.size)
    return refuse();
  if (operand.kind == Operand::Memory)
    return state.store(addressOf(position), bytes, alignmentOf(operand));
  // A write of 32 bits clears the rest of its register, and so does any in a newer encoding.
  Bytes whole(bytes);
  if (operand.kind == Operand::Integer && operand.size == 4)
    whole.resize(integerBytes, Byte::known(0));
  if (operand.kind == Operand::Vector && instruction.encoding != Instruction::Legacy)
    whole.resize(vectorBytes, Byte::known(0));
  state.write(operand.start, whole);
}

void Execution::write(View bytes, unsigned element) {
  if (!instruction.mask)
    return writeTo(0, bytes);
  const bool isStore = is(0, Operand::Memory);
  if (element == 0 || bytes.size() != size() || (isStore && needsAlignment))
    return refuse();
  if (isStore) {
    const Value address = addressOf(0);
    for (unsigned at = 0; at < size(); at += element)
      if (state.decide(keeps(at / element)))
        state.store(alu.apply(Op::Add, address, valueOf(at, integerBytes)),
                    bytes.slice(at, element));
    return;
  }
  const Bytes old = instruction.zeroes ? Bytes(size(), Byte::known(0)) : read(0);
  Bytes merged;
  for (unsigned index = 0; index < size() / element; ++index)
    append_range(merged, alu.select(keeps(index), elementOf(bytes, index, element),
                                    elementOf(old, index, element)));
  writeTo(0, merged);
}

void Execution::writeTruths(View truths) {
  Bytes bits(maskBits, Byte::known(0));
  for (const auto &[index, truth] : enumerate(truths))
    bits[index] = alu.combine(Op::And, truth, keeps(index));
  if (!is(0, Operand::Mask))
    refuse();
  writeTo(0, bits);
}

} // namespace bfly::verify::x86

// Shifted and extended operands, conditions, relocations, and what a write does to the rest of a
// register.

#include "verify/isa/aarch64/Execution.h"

#include "llvm/BinaryFormat/ELF.h"

using namespace llvm;

namespace bfly::verify::aarch64 {

Value tagged(View address, Tag tag) {
  Value result(address);
  for (Byte &byte : result)
    byte.index += tag;
  return result;
}

const Operand &Execution::operator[](unsigned position) {
  static const Operand missing{Operand::ZeroRegister, {0, 1}, 1};
  if (position < count())
    return instruction.operands[position];
  refuse();
  return missing;
}

uint64_t Execution::immediate(unsigned position) {
  if (!is(position, Operand::Immediate))
    refuse();
  return (*this)[position].number;
}

Bytes Execution::read(unsigned position) {
  const Operand &operand = (*this)[position];
  if (operand.kind == Operand::Immediate || operand.kind == Operand::Name)
    refuse();
  return operand.kind == Operand::Integer || operand.isInVector()
             ? Bytes(state.read(operand.place))
             : valueOf(0, std::max(operand.place.size, 1U));
}

Value Execution::evaluate(const Operand &operand, unsigned size) {
  Value value = operand.kind == Operand::Integer ? Value(state.read(operand.place))
                                                 : valueOf(operand.number, size);
  const StringRef how = operand.word;
  if (how.substr(1, 2) == "xt")
    value.truncate(std::min<size_t>(value.size(), 1 << StringRef("bhwx").find(how.back()) % 4));
  else if (operand.kind == Operand::Name || operand.isInVector())
    refuse();
  value = alu.resize(value, size, how.starts_with("sxt"));
  if (operand.amount == 0)
    return value;
  if (how == "ror")
    return alu.apply(Op::Or, alu.shift(Op::ShrU, value, operand.amount),
                     alu.shift(Op::Shl, value, 8 * size - operand.amount));
  value = alu.shift(how == "lsr"   ? Op::ShrU
                    : how == "asr" ? Op::ShrS
                                   : Op::Shl,
                    value, operand.amount);
  return how == "msl"
             ? alu.apply(Op::Or, value, valueOf(maskTrailingOnes<uint64_t>(operand.amount), size))
             : value;
}

Value Execution::element(unsigned position, unsigned index, unsigned lanes) {
  const Operand &operand = (*this)[position];
  if (!operand.isInVector())
    return evaluate(operand, (*this)[0].element);
  if (operand.kind == Operand::Lane)
    return read(position);
  const unsigned own = this->lanes(position);
  if (own != lanes && own != 2 * lanes)
    refuse();
  return Value(state.read(operand.place)
                   .slice((index + own - lanes) % own * operand.element, operand.element));
}

void Execution::writeTo(unsigned position, View bytes) {
  const Operand &operand = (*this)[position];
  if (operand.kind == Operand::Immediate || operand.kind == Operand::Name ||
      bytes.size() != operand.place.size)
    return refuse();
  Bytes whole(bytes);
  if (operand.kind != Operand::Lane)
    whole.resize(operand.kind == Operand::Vector ? vectorBytes : integerBytes, Byte::known(0));
  if (operand.kind != Operand::ZeroRegister)
    state.write(operand.place.start, whole);
}

void Execution::writeLanes(function_ref<Value(unsigned)> lane) {
  Bytes bytes;
  for (unsigned index = 0; index < lanes(); ++index)
    append_range(bytes, lane(index));
  write(bytes);
}

Value Execution::target() {
  const Relocation *relocation = instruction.relocation;
  if (!relocation)
    return state.memory.addressOf({.symbol = {}, .target = address}, immediate(count() - 1));
  if (!relocation->target)
    state.path.stop(Obstacle::Unsupported, "it needs " + relocation->symbol +
                                               ", which no file defines, or more than one does");
  return state.memory.addressOf(*relocation, relocation->addend);
}

Value Execution::page() {
  const Relocation *relocation = instruction.relocation;
  const bool isInTable = relocation && (relocation->type == ELF::R_AARCH64_ADR_GOT_PAGE ||
                                        relocation->type == ELF::R_AARCH64_LD64_GOT_LO12_NC);
  const Value whole = target();
  if (!relocation || !pointerOf(whole) || (isInTable && relocation->addend != 0))
    refuse();
  return tagged(whole, isInTable ? TablePageTag : PageTag);
}

Value Execution::completeAddress(View page) {
  if (page != View(this->page()))
    state.path.stop(Obstacle::Unsupported, "the two halves of an address name different places");
  return target();
}

Byte Execution::holds(StringRef condition) {
  const Byte isLess = alu.combine(Op::Xor, flag(Negative), flag(Overflow));
  const std::tuple<StringRef, StringRef, Byte> conditions[] = {
      {"eq", "ne", flag(Zero)},
      {"hs", "lo", flag(Carry)},
      {"mi", "pl", flag(Negative)},
      {"vs", "vc", flag(Overflow)},
      {"ls", "hi", alu.combine(Op::Or, alu.negate(flag(Carry)), flag(Zero))},
      {"lt", "ge", isLess},
      {"le", "gt", alu.combine(Op::Or, isLess, flag(Zero))}};
  for (const auto &[name, opposite, truth] : conditions)
    if (condition == name || condition == opposite)
      return condition == name ? truth : alu.negate(truth);
  refuse();
  return {};
}

} // namespace bfly::verify::aarch64

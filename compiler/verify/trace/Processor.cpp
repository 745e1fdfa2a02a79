// The rules of constant time: no address and no branch may depend on the arrays.

#include "verify/trace/Processor.h"

using namespace llvm;

namespace bfly::verify {

State::State(const Image &image, const Convention &convention, int64_t argumentBytes, Graph &graph,
             Path &path)
    : path(path), alu(graph), memory(image, convention.memory, argumentBytes, path),
      convention(convention) {
  for (uint32_t position = 0; position < convention.size(); ++position)
    registers.push_back({Byte::Initial, 0, 0, position});
  write(convention.stackPointer.start, valueOf(Pointer{Memory::stack}));
}

void State::write(unsigned start, View bytes) {
  std::memmove(&registers[start], bytes.data(), bytes.size() * sizeof(Byte));
  const Register stackPointer = convention.stackPointer;
  if (start >= stackPointer.start + stackPointer.size || start + bytes.size() <= stackPointer.start)
    return;
  if (const auto top = pointerOf(read(stackPointer)); top && top->area == Memory::stack)
    memory.moveStackPointer(top->offset);
  else
    path.stop(Obstacle::Unsupported, "the stack pointer is not known to point into the stack");
}

std::optional<Pointer> State::resolve(View address) {
  const std::optional<Pointer> pointer = pointerOf(address);
  if (!pointer)
    path.stop(Obstacle::Unsupported,
              blur(address).isSecret()
                  ? "an address may depend on data"
                  : "an address is not known to lie in an argument, a table or the stack");
  return pointer;
}

Bytes State::load(View address, unsigned size, uint64_t alignment) {
  const std::optional<Pointer> from = resolve(address);
  return from ? memory.load(*from, size, alignment) : Bytes(size);
}

void State::store(View address, View bytes, uint64_t alignment) {
  if (const std::optional<Pointer> to = resolve(address))
    memory.store(*to, bytes, alignment);
}

Value State::apply(Op op, View x, View y) {
  const std::optional<uint64_t> mask =
      (op == Op::And || op == Op::Or) && x[0].kind == Byte::Pointer ? numberOf(y) : std::nullopt;
  if (!mask)
    return alu.apply(op, x, y);
  const std::optional<Pointer> whole = pointerOf(x);
  const Pointer pointer{x[0].area, int32_t(x[0].id)};
  if (op == Op::Or) {
    // Compilers add to an aligned address by setting its low bits.
    if (whole && *mask <= UINT8_MAX)
      if (const std::optional<uint64_t> residue = memory.residueOf(pointer, NextPowerOf2(*mask)))
        return valueOf(Pointer{pointer.area, pointer.offset + int64_t(*mask & ~*residue)});
    return alu.apply(op, x, y);
  }
  // Either it rounds an address down, or it takes the low bits of one.
  if (whole && isPowerOf2_64(-*mask))
    if (const std::optional<uint64_t> residue = memory.residueOf(pointer, -*mask))
      return valueOf(Pointer{pointer.area, pointer.offset - int64_t(*residue)});
  if (x[0].index == 0 && *mask <= UINT8_MAX)
    if (const std::optional<uint64_t> residue = memory.residueOf(pointer, NextPowerOf2(*mask)))
      return valueOf(*residue & *mask, x.size());
  return alu.apply(op, x, y);
}

SumFlags State::flagsOf(Op op, View x, View y, View result) {
  const std::optional<Pointer> first = pointerOf(x), second = pointerOf(y);
  if (op == Op::Sub && first && second && memory.areOrdered(*first, *second)) {
    const Byte isLess = Byte::known(first->offset < second->offset);
    return {isLess, Byte::known(first == second), isLess, Byte::known(0)};
  }
  if (x[0].kind == Byte::Pointer || y[0].kind == Byte::Pointer)
    return {blur(x, y), blur(x, y), blur(x, y), blur(x, y)};
  const Byte sign = alu.signOf(result);
  if (op == Op::Sub)
    return {alu.compare(Op::GreaterU, y, x), alu.isZero(result), sign,
            alu.combine(Op::Xor, sign, alu.compare(Op::GreaterS, y, x))};
  return {alu.compare(Op::GreaterU, x, result), alu.isZero(result), sign,
          alu.combine(Op::And, alu.combine(Op::Xor, sign, alu.signOf(x)),
                      alu.combine(Op::Xor, sign, alu.signOf(y)))};
}

bool State::decide(Byte truth) {
  if (truth.kind == Byte::Known)
    return truth.id != 0;
  if (truth.kind == Byte::Setting) {
    hasChosen = true;
    return path.choose();
  }
  path.stop(Obstacle::Unsupported, truth.isSecret()
                                       ? "a branch may depend on data"
                                       : "a branch depends on something that is not defined");
  return false;
}

} // namespace bfly::verify

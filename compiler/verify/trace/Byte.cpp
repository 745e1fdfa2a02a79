// Numbers and addresses as bytes, and back.

#include "verify/trace/Byte.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace bfly::verify {

Value valueOf(uint64_t number, unsigned size) {
  Value value(size);
  for (Byte &byte : value) {
    byte = Byte::known(number);
    number >>= 8;
  }
  return value;
}

Value valueOf(Pointer pointer) {
  Value value(sizeof(uint64_t));
  for (uint8_t index = 0; llvm::isInt<32>(pointer.offset) && index < value.size(); ++index)
    value[index] = {Byte::Pointer, index, pointer.area, uint32_t(pointer.offset)};
  return value;
}

std::optional<uint64_t> numberOf(View value) {
  uint64_t number = 0;
  for (const Byte byte : llvm::reverse(value)) {
    if (byte.kind != Byte::Known)
      return std::nullopt;
    number = number << 8 | byte.id;
  }
  return number;
}

std::optional<Pointer> pointerOf(View value) {
  if (value.size() != sizeof(uint64_t))
    return std::nullopt;
  for (const auto &[index, byte] : llvm::enumerate(value))
    if (byte != Byte{Byte::Pointer, uint8_t(index), value[0].area, value[0].id})
      return std::nullopt;
  return Pointer{value[0].area, int32_t(value[0].id)};
}

Byte blur(View x, View y) {
  Byte result{Byte::Setting};
  for (const Byte byte : llvm::concat<const Byte>(x, y)) {
    if (byte.isSecret())
      return {Byte::Secret};
    if (byte.kind < Byte::Setting)
      result = {Byte::Junk};
  }
  return result;
}

} // namespace bfly::verify

// What is known of one byte of a register or of memory, on all inputs.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

#include <cstdint>
#include <optional>

namespace bfly::verify {

struct Byte {
  enum Kind : uint8_t {
    /// Nothing that a result may use. It does not depend on the arrays.
    Junk,
    /// What the caller left in byte `id` of the registers.
    Initial,
    /// It depends only on the processor, on writable globals or on where things lie in memory. A
    /// branch may test it, and then both ways are followed.
    Setting,
    /// The number `id`.
    Known,
    /// Byte `index` of the address of offset `id`, which is signed, in `area`.
    Pointer,

    // The rest may depend on the arrays.

    /// Nothing that a result may use.
    Secret,
    /// Byte `index` of the node `id`.
    Word,
    /// 1 if the node `id` is all ones, and 0 if it is 0. It is never anything else.
    Truth,
    /// Byte `id` of the buffer `area`, which is an output of a kernel that was called.
    Output,
    /// The flag that was returned along with that buffer, as the first output.
    Result,
  };
  Kind kind = Junk;
  uint8_t index = 0;
  uint16_t area = 0;
  uint32_t id = 0;

  static constexpr Byte known(uint8_t value) { return {Known, 0, 0, value}; }
  bool isSecret() const { return kind >= Secret; }
  bool operator==(const Byte &) const = default;
};

/// The lowest is first.
using Bytes = llvm::SmallVector<Byte, 64>;
/// An integer of 1, 2, 4 or 8 bytes.
using Value = Bytes;
using View = llvm::ArrayRef<Byte>;

struct Pointer {
  uint16_t area = 0;
  int64_t offset = 0;

  bool operator==(const Pointer &) const = default;
};

Value valueOf(uint64_t number, unsigned size);
/// Junk if the offset does not fit 32 bits.
Value valueOf(Pointer pointer);
std::optional<uint64_t> numberOf(View value);
std::optional<Pointer> pointerOf(View value);

/// A byte that is computed from these in a way that is not followed.
Byte blur(View x, View y = {});

} // namespace bfly::verify

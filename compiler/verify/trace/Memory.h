// All that a function may touch: its arrays, its stack and the sections of the image. Each is an
// area of its own, whose address is known only as far as its alignment goes.

#pragma once

#include "verify/object/Image.h"
#include "verify/trace/Byte.h"
#include "verify/trace/Path.h"

namespace bfly::verify {

struct Area {
  enum Kind { Stack, Input, Output, Section };
  Kind kind = Stack;
  std::string name;
  int64_t size = 0;
  /// The address of offset 0 is `residue` mod `alignment`.
  uint64_t alignment = 1;
  uint64_t residue = 0;
  /// For an array. Those of the stack run down from its top, as far as it has been used.
  std::vector<Byte> bytes{};
  /// For a section, or a piece of one.
  Address start{};
};

/// What the memory needs to know of an instruction set.
struct MemoryRules {
  /// How far below the stack pointer a function may keep something.
  int64_t redZone = 0;
  uint64_t stackAlignment = 16;
  /// The type of the relocation that stores a whole address.
  uint32_t pointerRelocation = 0;
};

class Memory {
public:
  /// Offset 0 of the stack is where its pointer stood before the call. Arguments lie above that.
  static constexpr uint16_t stack = 0;

  Memory(const Image &image, const MemoryRules &rules, int64_t argumentBytes, Path &path);

  Pointer addArray(Area array);
  /// Of a place that is `addend` bytes from a symbol, or from the start of a section.
  Value addressOf(const Relocation &relocation, int64_t addend);
  Value addressOf(Address address) { return addressOf({.symbol = {}, .target = address}, 0); }
  const Area &areaOf(Pointer pointer) const { return areas[pointer.area]; }

  // The access claims that alignment.
  Bytes load(Pointer from, unsigned size, uint64_t alignment = 1);
  void store(Pointer to, View bytes, uint64_t alignment = 1);

  /// The address mod a power of two, if that is known. The stack has each in turn that it may have.
  std::optional<uint64_t> residueOf(Pointer pointer, uint64_t modulus);
  /// Whether the order of two addresses is that of their offsets.
  bool areOrdered(Pointer x, Pointer y) const;

  /// What falls out of the red zone is lost, since a signal may overwrite it.
  void moveStackPointer(int64_t offset);
  /// A callee has had the stack from `offset` down to `depth` below it, and may have left secrets
  /// down to `secretDepth`.
  void lendStack(int64_t offset, int64_t depth, int64_t secretDepth);
  /// How far below offset 0 the stack has been used, and the last secret lies.
  int64_t stackDepth() const { return -deepest; }
  int64_t secretDepth() const;

  /// Set once an input has been read at an offset at which an output was written before.
  bool readsAfterWriting = false;
  /// The bytes of stack that have been handed out or taken back, for the limit on time.
  uint64_t work = 0;

private:
  bool admit(Pointer at, int64_t size, uint64_t alignment, bool isStore);
  Byte &onStack(int64_t offset);
  Bytes loadConstants(Address from, unsigned size);

  const Image &image;
  const MemoryRules &rules;
  Path &path;
  std::vector<Area> areas;
  std::map<Address, uint16_t> pieces;
  int64_t stackPointer = 0;
  int64_t deepest = 0;
  /// By offset in any output.
  std::vector<bool> written;
};

} // namespace bfly::verify

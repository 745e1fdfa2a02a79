// Checks each access against its area, and keeps the bytes.

#include "verify/trace/Memory.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace bfly::verify {
namespace {

constexpr int64_t maxStack = 1 << 24;
constexpr int64_t pointerBytes = 8;
/// Nothing lies in the first page, so an address this far before an area does not wrap. Nor does
/// one within the largest stack.
constexpr int64_t pageBytes = 4096;

Byte forget(Byte byte) { return {byte.isSecret() ? Byte::Secret : Byte::Junk}; }

} // namespace

Memory::Memory(const Image &image, const MemoryRules &rules, int64_t argumentBytes, Path &path)
    : image(image), rules(rules), path(path),
      areas{{Area::Stack, "the stack", argumentBytes, rules.stackAlignment}} {}

Pointer Memory::addArray(Area array) {
  if (array.kind == Area::Output)
    written.resize(std::max<size_t>(written.size(), array.size));
  areas.push_back(std::move(array));
  return {uint16_t(areas.size() - 1)};
}

Value Memory::addressOf(const Relocation &relocation, int64_t addend) {
  if (!relocation.target)
    return Value(pointerBytes);
  const auto [number, symbol] = *relocation.target;
  const Section &section = image.sections[number];
  // A linker finds the piece by the symbol, and by the addend only where there is none.
  const int64_t piece = section.pieceSize;
  const int64_t anchor = symbol + (relocation.symbol.empty() ? relocation.addend : 0);
  const int64_t start = piece == 0 ? 0 : anchor / piece * piece;
  if (piece != 0 && (anchor < 0 || uint64_t(start + piece) > section.size))
    return Value(pointerBytes);

  const auto [entry, isNew] = pieces.try_emplace({number, start}, areas.size());
  if (isNew && areas.size() == UINT16_MAX)
    path.stop(Obstacle::TooLarge, "it uses over 65,000 constants");
  else if (isNew)
    areas.push_back(
        {.kind = Area::Section,
         .name = piece == 0 ? section.name.str() : "a constant in " + section.name.str(),
         .size = piece == 0 ? int64_t(section.size) : piece,
         .alignment = MinAlign(section.alignment, piece),
         .start = {number, start}});
  return path.obstacle ? Value(pointerBytes)
                       : valueOf(Pointer{entry->second, symbol + addend - start});
}

bool Memory::admit(Pointer at, int64_t size, uint64_t alignment, bool isStore) {
  const Area &area = areas[at.area];
  auto refuse = [&](StringRef problem) {
    path.stop(Obstacle::Fault,
              formatv("a {0} of {1} bytes at byte {2} of {3} {4}", isStore ? "store" : "load", size,
                      at.offset, area.name, problem));
    return false;
  };
  // LLVM may read on past a table to the end of an aligned block, which is in the same page.
  const int64_t end = area.kind == Area::Section && !isStore
                          ? alignTo(area.size, MinAlign(area.alignment, pageBytes))
                          : area.size;
  if (at.offset < (at.area == stack ? stackPointer - rules.redZone : 0) || at.offset + size > end)
    return refuse("is out of bounds");
  if (alignment > area.alignment || (area.residue + at.offset) % alignment != 0)
    return refuse(
        formatv("needs an alignment of {0} bytes, which is not promised", alignment).str());
  // The one global that code may set is a section of its own, such as a dispatcher's choice.
  if (isStore && (area.kind == Area::Input ||
                  (area.kind == Area::Section && (!image.sections[area.start.section].mayChange ||
                                                  area.size != size || size > pointerBytes))))
    return refuse("is not allowed");
  if (at.area == stack)
    deepest = std::min(deepest, at.offset);
  return true;
}

Byte &Memory::onStack(int64_t offset) {
  std::vector<Byte> &bytes = areas[stack].bytes;
  const size_t index = areas[stack].size - 1 - offset;
  if (index >= bytes.size())
    bytes.resize(index + 1);
  return bytes[index];
}

Bytes Memory::loadConstants(Address from, unsigned size) {
  const Section &section = image.sections[from.section];
  if (section.mayChange)
    return Bytes(size, {Byte::Setting});
  Bytes bytes;
  for (const char byte : section.bytes.substr(from.offset, size))
    bytes.push_back(Byte::known(byte));
  for (auto entry =
           section.relocations.lower_bound(std::max<int64_t>(from.offset - pointerBytes + 1, 0));
       entry != section.relocations.end() && int64_t(entry->first) < from.offset + size; ++entry) {
    const Relocation &relocation = entry->second;
    const Value patch = relocation.type == rules.pointerRelocation
                            ? addressOf(relocation, relocation.addend)
                            : Value(pointerBytes);
    for (const auto &[index, byte] : enumerate(patch))
      if (const uint64_t at = entry->first + index - from.offset; at < size)
        bytes[at] = bytes[at].kind == Byte::Known ? byte : Byte{};
  }
  return bytes;
}

Bytes Memory::load(Pointer from, unsigned size, uint64_t alignment) {
  if (!admit(from, size, alignment, false))
    return Bytes(size);
  const Area &area = areas[from.area];
  if (area.kind == Area::Section) {
    Bytes bytes = loadConstants({area.start.section, area.start.offset + from.offset},
                                std::clamp<int64_t>(area.size - from.offset, 0, size));
    bytes.resize(size);
    return bytes;
  }
  if (area.kind == Area::Stack) {
    Bytes bytes;
    for (int64_t offset = from.offset; offset < from.offset + size; ++offset)
      bytes.push_back(onStack(offset));
    return bytes;
  }
  const size_t end =
      area.kind == Area::Input ? std::min<size_t>(from.offset + size, written.size()) : 0;
  for (size_t offset = from.offset; offset < end; ++offset)
    readsAfterWriting |= written[offset];
  return Bytes(View(area.bytes).slice(from.offset, size));
}

void Memory::store(Pointer to, View bytes, uint64_t alignment) {
  const int64_t size = bytes.size();
  if (!admit(to, size, alignment, true))
    return;
  Area &area = areas[to.area];
  if (area.kind == Area::Output) {
    copy(bytes, area.bytes.begin() + to.offset);
    std::fill_n(written.begin() + to.offset, size, true);
  } else if ((area.kind == Area::Section || to.offset + size > 0) && blur(bytes).isSecret()) {
    path.stop(Obstacle::Unsupported, "it keeps data in a global, or in its caller's frame");
  } else if (area.kind == Area::Stack) {
    for (const auto &[index, byte] : enumerate(bytes))
      onStack(to.offset + index) = byte;
  }
}

std::optional<uint64_t> Memory::residueOf(Pointer pointer, uint64_t modulus) {
  Area &area = areas[pointer.area];
  for (; area.kind == Area::Stack && area.alignment < modulus && modulus <= pageBytes;
       area.alignment *= 2)
    area.residue += path.choose() ? area.alignment : 0;
  return modulus <= area.alignment ? std::optional((area.residue + pointer.offset) % modulus)
                                   : std::nullopt;
}

bool Memory::areOrdered(Pointer x, Pointer y) const {
  return x.area == y.area &&
         std::min(x.offset, y.offset) >= (x.area == stack ? -maxStack : -pageBytes);
}

void Memory::moveStackPointer(int64_t offset) {
  if (offset > 0)
    return path.stop(Obstacle::Fault, "the stack pointer goes into the caller's frame");
  if (offset < -maxStack)
    return path.stop(Obstacle::TooLarge, "it uses over 16 MiB of stack");
  const int64_t used = areas[stack].size - areas[stack].bytes.size();
  for (int64_t lost = std::max(stackPointer - rules.redZone, used); lost < offset - rules.redZone;
       ++lost)
    onStack(lost) = forget(onStack(lost));
  work += std::abs(offset - stackPointer);
  stackPointer = offset;
  deepest = std::min(deepest, offset);
}

void Memory::lendStack(int64_t offset, int64_t depth, int64_t secretDepth) {
  if (offset - depth < -maxStack)
    return path.stop(Obstacle::TooLarge, "it uses over 16 MiB of stack");
  deepest = std::min(deepest, offset - depth);
  work += depth;
  for (int64_t below = 1; below <= depth; ++below)
    onStack(offset - below) =
        below <= secretDepth ? Byte{Byte::Secret} : forget(onStack(offset - below));
}

int64_t Memory::secretDepth() const {
  const std::vector<Byte> &bytes = areas[stack].bytes;
  const auto last = find_if(reverse(bytes),
                            [](Byte byte) { return byte.isSecret() && byte.kind != Byte::Result; });
  return std::max<int64_t>(bytes.rend() - last - areas[stack].size, 0);
}

} // namespace bfly::verify

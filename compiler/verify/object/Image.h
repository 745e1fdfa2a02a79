// Several objects as if linked: their sections, with each relocation resolved to its symbol.
// Nothing is given an address, since a proof must hold wherever the linker puts a section.

#pragma once

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace bfly::verify {

/// The section in which an object that bfly wrote carries its contracts.
constexpr llvm::StringLiteral contractSection = ".bfly.contracts";

struct Address {
  uint32_t section = 0;
  int64_t offset = 0;

  auto operator<=>(const Address &) const = default;
};

struct Relocation {
  uint32_t type = 0;
  int64_t addend = 0;
  /// Empty for the start of a section.
  llvm::StringRef symbol;
  /// None if no file defines the symbol in a section that is loaded.
  std::optional<Address> target{};
};

/// Only those that are loaded.
struct Section {
  llvm::StringRef name;
  /// Empty for one that starts out as zeros.
  llvm::StringRef bytes;
  uint64_t size = 0;
  uint64_t alignment = 1;
  /// If not 0, the linker may move or merge each piece of this size on its own.
  uint64_t pieceSize = 0;
  bool isCode = false;
  /// Whether a run may find other bytes there than the file has.
  bool mayChange = false;
  // Both by offset.
  std::map<uint64_t, Relocation> relocations{};
  std::map<uint64_t, llvm::StringRef> labels{};
};

struct Symbol {
  Address address;
  bool isGlobal = false;
  bool isWeak = false;
};

struct Image {
  struct Object {
    std::string name;
    /// All that it defines. A local name that it defines twice is left out.
    llvm::StringMap<Symbol> symbols{};
    /// Empty if it carries none.
    llvm::StringRef contracts{};
    /// Whether it has a section of constructors or the like.
    bool runsAtStart = false;
  };

  /// ELF's number for the instruction set.
  unsigned machine = 0;
  std::vector<Section> sections;
  std::vector<Object> objects;
  llvm::StringMap<Symbol> globals;
  /// What the strings above point into.
  std::vector<std::unique_ptr<llvm::MemoryBuffer>> files;

  llvm::StringRef keep(llvm::StringRef bytes);
  /// A global symbol, or else a local one that just one object has.
  llvm::Expected<Address> find(llvm::StringRef name) const;
  /// Such as "ntt+0x1c".
  std::string describe(Address address) const;
};

/// Whether the bytes are an object, an archive or a program of any format, and so no text.
bool isBinary(llvm::StringRef bytes);

/// Each file is an ELF object or an archive of them.
llvm::Expected<Image> link(llvm::ArrayRef<llvm::MemoryBufferRef> files);

} // namespace bfly::verify

// Reads sections, symbols and relocations with LLVM's checked ELF reader, and resolves names.

#include "verify/object/Image.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Object/Archive.h"
#include "llvm/Object/ELF.h"

using namespace llvm;

namespace bfly::verify {
namespace {

using Elf = object::ELF64LEFile;

/// Sections may overlap in a file, so its size does not bound these.
constexpr size_t maxEntries = 1 << 21;
constexpr uint64_t maxSectionSize = 1 << 30;
constexpr size_t maxName = 1024;
/// Names may overlap too, so a long one counts as several entries.
constexpr size_t nameBytesPerEntry = 64;

bool runsAtStart(StringRef name, uint32_t type) {
  return is_contained({ELF::SHT_INIT_ARRAY, ELF::SHT_FINI_ARRAY, ELF::SHT_PREINIT_ARRAY}, type) ||
         any_of(std::array{".init", ".fini", ".preinit", ".ctors", ".dtors"},
                [&](StringRef start) { return name.starts_with(start); });
}

/// Reads on past a fault with empty values, and keeps the first complaint.
class Linker {
public:
  Expected<Image> link(ArrayRef<MemoryBufferRef> files);

private:
  void refuse(const Twine &reason) {
    if (fault.empty())
      fault = (name + ": " + reason).str();
  }
  template <typename T> T take(Expected<T> value) {
    if (value)
      return *value;
    refuse("the file is damaged: " + toString(value.takeError()));
    return T{};
  }
  bool spend(size_t count) {
    entries += count;
    if (entries > maxEntries)
      refuse("there are over 2^21 sections, symbols and relocations");
    return fault.empty();
  }

  void addArchive(MemoryBufferRef file);
  void addObject(StringRef bytes);
  void addSections(const Elf &elf, Elf::Elf_Shdr_Range headers);
  void addSymbols(const Elf &elf, const Elf::Elf_Shdr &table);
  void define(StringRef symbol, Symbol definition);
  void addRelocations(const Elf &elf, const Elf::Elf_Shdr &table);

  Image image;
  std::string name;
  std::string fault;
  size_t entries = 0;
  /// Those that a name must settle, once all objects are read.
  std::vector<Address> byName;
  StringSet<> definedTwice;

  // Of the current object, by its own numbers.
  std::vector<std::optional<uint32_t>> sections;
  std::vector<std::pair<Relocation, bool>> symbols;
};

void Linker::addSections(const Elf &elf, Elf::Elf_Shdr_Range headers) {
  sections.clear();
  const StringRef names = take(elf.getSectionStringTable(headers));
  for (const Elf::Elf_Shdr &header : headers) {
    Section section{.name = names.substr(header.sh_name, maxName).split('\0').first, .bytes = {}};
    if (header.sh_type != ELF::SHT_NOBITS && header.sh_type != ELF::SHT_NULL)
      section.bytes = toStringRef(take(elf.getSectionContents(header)));
    if (section.name == contractSection) {
      if (!image.objects.back().contracts.empty())
        refuse("it has two sections of contracts");
      image.objects.back().contracts = section.bytes;
    }
    image.objects.back().runsAtStart |= runsAtStart(section.name, header.sh_type);
    const uint64_t flags = header.sh_flags;
    if ((flags & ELF::SHF_ALLOC) == 0 || (flags & (ELF::SHF_TLS | ELF::SHF_COMPRESSED)) != 0 ||
        ((flags & ELF::SHF_WRITE) == 0 && section.bytes.size() != header.sh_size)) {
      sections.emplace_back();
      continue;
    }
    if (header.sh_size > maxSectionSize)
      refuse("the section " + section.name + " has over 1 GiB");
    section.size = header.sh_size;
    section.alignment = isPowerOf2_64(header.sh_addralign) ? uint64_t{header.sh_addralign} : 1;
    section.pieceSize =
        (flags & ELF::SHF_MERGE) != 0 ? std::min<uint64_t>(header.sh_entsize, section.size) : 0;
    // Only the loader writes to .data.rel.ro, and only where there are relocations.
    section.mayChange =
        ((flags & ELF::SHF_WRITE) != 0 && !section.name.starts_with(".data.rel.ro")) ||
        section.bytes.size() != section.size;
    section.isCode =
        (flags & ELF::SHF_EXECINSTR) != 0 && !section.mayChange && section.pieceSize == 0;
    sections.emplace_back(image.sections.size());
    image.sections.push_back(std::move(section));
  }
}

void Linker::define(StringRef symbol, Symbol definition) {
  const auto [entry, isNew] = image.globals.try_emplace(symbol, definition);
  if (isNew || definition.isWeak)
    return;
  if (!entry->second.isWeak)
    definedTwice.insert(symbol);
  entry->second = definition;
}

void Linker::addSymbols(const Elf &elf, const Elf::Elf_Shdr &table) {
  const StringRef names = take(elf.getStringTableForSymtab(table));
  const Elf::Elf_Sym_Range all = take(elf.symbols(&table));
  if (!spend(all.size()))
    return;
  StringMap<Symbol> &own = image.objects.back().symbols;
  StringSet<> repeated;
  for (const Elf::Elf_Sym &entry : all) {
    const StringRef symbol = names.substr(entry.st_name, maxName).split('\0').first;
    if (!spend(symbol.size() / nameBytesPerEntry))
      return;
    if (symbol.size() == maxName)
      return refuse("a symbol has a name of " + Twine(maxName) + " characters or more");
    const bool isGlobal = entry.getBinding() != ELF::STB_LOCAL;
    symbols.emplace_back(Relocation{.symbol = symbol}, isGlobal);
    const unsigned index = entry.st_shndx;
    // The address of an indirect function is whatever its code returns, as a program starts.
    image.objects.back().runsAtStart |= entry.getType() == ELF::STT_GNU_IFUNC;
    if (index >= std::min<size_t>(sections.size(), ELF::SHN_LORESERVE) || !sections[index] ||
        entry.getType() == ELF::STT_GNU_IFUNC)
      continue;
    Section &section = image.sections[*sections[index]];
    if (entry.st_value > section.size)
      return refuse("the file is damaged: " + symbol + " lies outside its section");
    const Symbol definition{
        {*sections[index], int64_t(entry.st_value)}, isGlobal, entry.getBinding() == ELF::STB_WEAK};
    symbols.back().first.target = definition.address;
    if (entry.getType() == ELF::STT_SECTION || symbol.empty()) {
      symbols.back().first.symbol = {};
      continue;
    }
    if (!own.try_emplace(symbol, definition).second)
      repeated.insert(symbol);
    if (isGlobal)
      own[symbol] = definition;
    // A name such as $x only marks where code or data starts.
    if (!symbol.starts_with("$"))
      section.labels.try_emplace(entry.st_value, symbol);
    if (isGlobal)
      define(symbol, definition);
  }
  for (const StringRef symbol : repeated.keys())
    if (!own.at(symbol).isGlobal)
      own.erase(symbol);
}

void Linker::addRelocations(const Elf &elf, const Elf::Elf_Shdr &table) {
  const std::optional<uint32_t> target =
      table.sh_info < sections.size() ? sections[table.sh_info] : std::nullopt;
  if (!target)
    return;
  if (table.sh_type != ELF::SHT_RELA)
    return refuse("only relocations with addends (RELA) are supported");
  const Elf::Elf_Rela_Range all = take(elf.relas(table));
  if (!spend(all.size()))
    return;
  Section &section = image.sections[*target];
  for (const Elf::Elf_Rela &entry : all) {
    if (entry.getSymbol(false) >= symbols.size() || entry.r_offset >= section.size)
      return refuse("the file is damaged: a relocation of " + section.name + " is out of range");
    auto [relocation, isGlobal] = symbols[entry.getSymbol(false)];
    relocation.type = entry.getType(false);
    relocation.addend = entry.r_addend;
    if (!isInt<32>(relocation.addend))
      relocation.target = std::nullopt;
    else if (isGlobal)
      byName.push_back({*target, int64_t(entry.r_offset)});
    if (!section.relocations.try_emplace(entry.r_offset, relocation).second)
      return refuse("two relocations of " + section.name + " have one offset");
  }
}

void Linker::addObject(StringRef bytes) {
  if (identify_magic(bytes) != file_magic::elf_relocatable)
    return refuse(
        "it is not an ELF object; programs, shared libraries, Mach-O and COFF are not read");
  if (bytes[ELF::EI_CLASS] != ELF::ELFCLASS64 || bytes[ELF::EI_DATA] != ELF::ELFDATA2LSB)
    return refuse("it is not a 64-bit little-endian object");
  // The members of an archive are not aligned as LLVM's reader needs.
  bytes = image.keep(bytes);
  Expected<Elf> elf = Elf::create(bytes);
  if (!elf)
    return refuse("the file is damaged: " + toString(elf.takeError()));
  if (!image.objects.empty() && image.machine != elf->getHeader().e_machine)
    return refuse("it is for another instruction set than " + image.objects[0].name);
  image.machine = elf->getHeader().e_machine;
  image.objects.push_back({name});

  const Elf::Elf_Shdr_Range headers = take(elf->sections());
  if (!spend(headers.size()))
    return;
  addSections(*elf, headers);
  symbols.clear();
  if (const auto *table =
          find_if(headers, [](auto &header) { return header.sh_type == ELF::SHT_SYMTAB; });
      table != headers.end() && fault.empty())
    addSymbols(*elf, *table);
  for (const Elf::Elf_Shdr &header : headers)
    if (fault.empty() && is_contained({ELF::SHT_RELA, ELF::SHT_REL, ELF::SHT_CREL}, header.sh_type))
      addRelocations(*elf, header);
}

void Linker::addArchive(MemoryBufferRef file) {
  Error error = Error::success();
  const object::Archive archive(file, error);
  if (!error && archive.isThin())
    return refuse("a thin archive holds no code: name its objects");
  if (!error)
    for (const object::Archive::Child &member : archive.children(error)) {
      name = (file.getBufferIdentifier() + "(" + take(member.getName()).take_front(maxName) + ")")
                 .str();
      const StringRef bytes = take(member.getBuffer());
      // LLVM checks a member's size only as it steps to the next.
      if (bytes.size() > size_t(file.getBufferEnd() - bytes.data()))
        refuse("the file is damaged: it ends inside a member");
      if (!spend(1))
        break;
      addObject(bytes);
    }
  if (error)
    refuse("the file is damaged: " + toString(std::move(error)));
}

Expected<Image> Linker::link(ArrayRef<MemoryBufferRef> files) {
  for (const MemoryBufferRef file : files) {
    name = file.getBufferIdentifier();
    if (identify_magic(file.getBuffer()) == file_magic::archive)
      addArchive(file);
    else
      addObject(file.getBuffer());
    if (image.objects.empty())
      refuse("it holds no object");
    if (!fault.empty())
      return createStringError(fault);
  }
  // An archive may hold rival definitions, of which a linker would take one.
  for (const StringRef symbol : definedTwice.keys())
    image.globals.erase(symbol);
  for (const Address place : byName) {
    Relocation &relocation = image.sections[place.section].relocations.at(place.offset);
    const auto global = image.globals.find(relocation.symbol);
    relocation.target =
        global == image.globals.end() ? std::nullopt : std::optional(global->second.address);
  }
  return std::move(image);
}

} // namespace

StringRef Image::keep(StringRef bytes) {
  return files.emplace_back(MemoryBuffer::getMemBufferCopy(bytes))->getBuffer();
}

Expected<Address> Image::find(StringRef name) const {
  if (const auto global = globals.find(name); global != globals.end())
    return global->second.address;
  std::vector<Address> found;
  for (const Object &object : objects)
    if (const auto symbol = object.symbols.find(name); symbol != object.symbols.end())
      found.push_back(symbol->second.address);
  if (found.size() == 1)
    return found[0];
  return createStringError((found.empty() ? "no file defines " : "several files define ") + name);
}

std::string Image::describe(Address address) const {
  const Section &section = sections[address.section];
  auto label = section.labels.upper_bound(address.offset);
  if (label == section.labels.begin())
    return (section.name + "+0x" + utohexstr(address.offset, true)).str();
  --label;
  return (label->second + "+0x" + utohexstr(address.offset - label->first, true)).str();
}

bool isBinary(StringRef bytes) {
  // Some formats have a signature of two letters, with which a text could begin.
  const file_magic magic = identify_magic(bytes);
  return magic == file_magic::archive || (magic != file_magic::unknown && bytes.contains('\0'));
}

Expected<Image> link(ArrayRef<MemoryBufferRef> files) { return Linker().link(files); }

} // namespace bfly::verify

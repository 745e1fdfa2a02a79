// Parses the disassembler's text, refusing every form that it does not know, and finds the operand
// that a relocation fills in.

#include "verify/isa/x86/Decode.h"

#include "llvm-c/Disassembler.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/ELF.h"
#include "llvm/Support/Endian.h"

using namespace llvm;

namespace bfly::verify::x86 {
namespace {

constexpr unsigned maxLength = 15;
constexpr StringLiteral segmentPrefixes = "\x2e\x3e\x26\x36\x64";

bool readNumber(StringRef text, int64_t &number) {
  uint64_t large = 0;
  if (!text.getAsInteger(10, number))
    return true;
  if (text.getAsInteger(10, large))
    return false;
  number = large;
  return true;
}

/// Such as "rsi + 4*rax - 32".
bool readAddress(StringRef text, Operand &operand) {
  bool negates = false;
  for (StringRef term : split(text, ' ')) {
    if (term == "+" || term == "-") {
      negates = term == "-";
    } else if (readNumber(term, operand.number)) {
      operand.number = negates ? -uint64_t(operand.number) : operand.number;
    } else if (term == "rip") {
      operand.isRelative = true;
    } else {
      const bool isScaled = !term.consumeInteger(10, operand.scale) && term.consume_front("*");
      const std::optional<Register> part = findRegister(term);
      if (!part || part->start >= vectorsStart || part->size != integerBytes)
        return false;
      (isScaled || operand.base ? operand.index : operand.base) = part;
    }
  }
  return true;
}

bool readOperand(StringRef text, Operand &operand) {
  if (const std::optional<Register> place = findRegister(text)) {
    operand = {place->start < vectorsStart ? Operand::Integer
               : place->start < masksStart ? Operand::Vector
                                           : Operand::Mask,
               place->size, place->start};
    return true;
  }
  if (readNumber(text, operand.number))
    return true;

  operand.kind = Operand::Memory;
  if (const auto [size, rest] = text.split(" ptr "); !rest.empty()) {
    constexpr StringLiteral sizes[] = {"byte",    "word",    "dword",  "qword",
                                       "xmmword", "ymmword", "zmmword"};
    if (!is_contained(sizes, size))
      return false;
    operand.size = 1 << (find(sizes, size) - sizes);
    text = rest;
  }
  // In 64-bit code, these segments all start at 0.
  for (const StringRef segment : {"cs:", "ds:", "es:", "ss:"})
    text.consume_front(segment);
  operand.isOfThread = text.consume_front("fs:");
  auto [address, rest] = text.split(']');
  if (rest.consume_front("{1to") &&
      (rest.consumeInteger(10, operand.copies) || !rest.consume_front("}")))
    return false;
  return rest.empty() && address.consume_front("[") && readAddress(address, operand);
}

std::optional<Instruction> parse(StringRef text) {
  Instruction instruction;
  // Two of these name an encoding, and the third does nothing to a jump.
  for (const StringRef prefix : {"{vex} ", "{evex} ", "notrack "})
    text.consume_front(prefix);
  const auto [mnemonic, operands] = (text == "rep ret" ? "ret" : text).split(' ');
  instruction.mnemonic = mnemonic;
  if (operands.empty() || mnemonic == "nop")
    return instruction;
  for (StringRef operand : split(operands, ", ")) {
    if (instruction.operands.empty() && operand.contains(" {k")) {
      instruction.zeroes = operand.consume_back(" {z}");
      instruction.mask = findRegister(operand.rsplit(" {").second.drop_back());
      operand = operand.rsplit(" {").first;
      if (!instruction.mask || instruction.mask->start == masksStart)
        return std::nullopt;
    }
    if (!readOperand(operand, instruction.operands.emplace_back()))
      return std::nullopt;
  }
  return instruction;
}

/// A disassembler may pass over prefixes that make a processor fault, or act otherwise. So only the
/// order that assemblers write is admitted.
bool readPrefixes(StringRef bytes, Instruction &instruction) {
  bytes = bytes.ltrim(segmentPrefixes);
  if (bytes.starts_with("\xc4") || bytes.starts_with("\xc5") || bytes.starts_with("\x62")) {
    instruction.encoding = bytes[0] == '\x62' ? Instruction::Evex : Instruction::Vex;
    if (instruction.encoding == Instruction::Vex)
      return true;
    // There are eight mask registers, so the two bits that would name more must be off, which is 1.
    const bool setsMask =
        !instruction.operands.empty() && instruction.operands[0].kind == Operand::Mask;
    return instruction.mnemonic[0] == 'v' && (!setsMask || (bytes[1] & 0x90) == 0x90);
  }
  instruction.isShortened = bytes.consume_front("\x66");
  if (instruction.mnemonic == "nop")
    bytes = bytes.ltrim("\x66\x2e");
  if (!instruction.isShortened && !bytes.consume_front("\xf3"))
    bytes.consume_front("\xf2");
  auto isRex = [&] { return !bytes.empty() && (bytes[0] & 0xf0) == 0x40; };
  bytes = bytes.drop_front(isRex() ? 1 : 0);
  return !bytes.empty() && !isRex() &&
         !StringRef("\x2e\x3e\x26\x36\x64\x65\x66\x67\xf0\xf2\xf3\xc4\xc5\x62\xd5")
              .contains(bytes[0]);
}

} // namespace

Decoder::Decoder(const Image &image)
    : image(image),
      disassembler(LLVMCreateDisasm("x86_64-unknown-linux-gnu", nullptr, 0, nullptr, nullptr),
                   LLVMDisasmDispose) {
  LLVMSetDisasmOptions(disassembler.get(), LLVMDisassembler_Option_AsmPrinterVariant);
}

std::pair<std::string, unsigned> Decoder::disassemble(StringRef bytes) const {
  SmallVector<uint8_t, maxLength> copy(bytes.bytes());
  std::array<char, 256> text{};
  const unsigned length = LLVMDisasmInstruction(disassembler.get(), copy.data(), copy.size(), 0,
                                                text.data(), text.size());
  SmallVector<StringRef> words;
  SplitString(text.data(), words);
  return {join(words, " "), length};
}

std::string Decoder::textAt(Address address) const {
  const Section &section = image.sections[address.section];
  const auto [text, length] = disassemble(section.bytes.substr(address.offset, maxLength));
  if (length == 0)
    return "bytes " + toHex(section.bytes.substr(address.offset, 4), true) + "...";
  const auto next = section.relocations.lower_bound(address.offset);
  const bool names = next != section.relocations.end() &&
                     next->first < uint64_t(address.offset + length) &&
                     !next->second.symbol.empty();
  // The disassembler gives a jump's distance, which tells a reader little.
  const auto [mnemonic, operand] = StringRef(text).split(' ');
  if (int64_t distance = 0;
      (mnemonic.starts_with("j") || mnemonic == "call") && readNumber(operand, distance))
    return mnemonic.str() + " " +
           (names ? next->second.symbol.str()
                  : image.describe({address.section, address.offset + length + distance}));
  return names ? text + " # " + next->second.symbol.str() : text;
}

/// 66, F2 and F3 are part of many opcodes. Where the disassembler reads the same without one, the
/// processor may not.
bool Decoder::hasIdlePrefix(StringRef bytes, StringRef text) const {
  const size_t at = bytes.find_first_not_of(segmentPrefixes);
  return StringRef("\x66\xf2\xf3").contains(bytes[at]) && !text.starts_with("nop") &&
         disassemble((bytes.take_front(at) + bytes.drop_front(at + 1)).str()).first == text;
}

/// Writes two numbers into the field in turn. The operand that shows both is the one that it holds.
Error Decoder::relocate(Instruction &instruction, std::string bytes, unsigned offset,
                        const Relocation &relocation) const {
  const bool isWhole = relocation.type == ELF::R_X86_64_64;
  instruction.relocatedFromEnd = instruction.length - offset;
  if (instruction.relocatedFromEnd < (isWhole ? 8 : 4))
    return createStringError("a relocation is no operand of an instruction");
  SmallVector<unsigned, 4> shown(instruction.operands.size());
  for (const int64_t marker : {int64_t{0x11223344}, int64_t{0x6edcba98} << (isWhole ? 28 : 0)}) {
    if (isWhole)
      support::endian::write64le(&bytes[offset], marker);
    else
      support::endian::write32le(&bytes[offset], marker);
    const auto [text, length] = disassemble(bytes);
    const std::optional<Instruction> marked = parse(text);
    if (marked && length == instruction.length && marked->mnemonic == instruction.mnemonic)
      for (auto [count, operand] : zip(shown, marked->operands))
        count += operand.number == marker;
  }
  if (count(shown, 2) != 1)
    return createStringError("a relocation is no operand of an instruction");
  instruction.operands[find(shown, 2) - shown.begin()].relocation = &relocation;
  return Error::success();
}

Expected<Instruction> Decoder::decode(Address address) const {
  const Section &section = image.sections[address.section];
  const StringRef bytes = section.bytes.substr(address.offset, maxLength);
  const auto [text, length] = disassemble(bytes);
  std::optional<Instruction> instruction = length == 0 ? std::nullopt : parse(text);
  if (!instruction || instruction->mnemonic.empty() ||
      !readPrefixes(bytes.take_front(length), *instruction) || hasIdlePrefix(bytes, text))
    return createStringError("an instruction is not known");
  instruction->length = length;

  for (auto entry = section.relocations.lower_bound(std::max<int64_t>(address.offset - 7, 0));
       entry != section.relocations.end() && entry->first < uint64_t(address.offset + length);
       ++entry) {
    const Relocation &relocation = entry->second;
    const int64_t offset = entry->first - address.offset;
    // One that is not known may be as long as any.
    const bool isShort = is_contained<uint32_t>({ELF::R_X86_64_PC32, ELF::R_X86_64_PLT32,
                                                 ELF::R_X86_64_32, ELF::R_X86_64_32S},
                                                relocation.type) ||
                         isThroughTable(relocation);
    if (isShort && offset <= -4)
      continue;
    if (offset < 0 || instruction->relocatedFromEnd != 0 ||
        (!isShort && relocation.type != ELF::R_X86_64_64))
      return createStringError("a relocation is of a kind, or in a place, that is not supported");
    if (Error error = relocate(*instruction, bytes.take_front(length).str(), offset, relocation))
      return error;
  }
  return std::move(*instruction);
}

bool isThroughTable(const Relocation &relocation) {
  return is_contained<uint32_t>(
      {ELF::R_X86_64_GOTPCREL, ELF::R_X86_64_GOTPCRELX, ELF::R_X86_64_REX_GOTPCRELX},
      relocation.type);
}

} // namespace bfly::verify::x86

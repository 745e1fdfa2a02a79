// Parses the disassembler's text, refusing every form that it does not know, and checks that a
// relocation suits its instruction.

#include "verify/isa/aarch64/Decode.h"

#include "llvm-c/Disassembler.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/ELF.h"
#include "llvm/Support/Endian.h"

using namespace llvm;

namespace bfly::verify::aarch64 {
namespace {

/// 0 unless the letter names a size.
unsigned bytesOf(StringRef letter) {
  const size_t position = letter.size() == 1 ? StringRef("bhsdq").find(letter) : StringRef::npos;
  return position == StringRef::npos ? 0 : 1 << position;
}

/// Such as "v3.8h", "v3.h[1]", or in a list "v3.h".
bool readVector(StringRef text, Operand &operand) {
  unsigned number = 0, count = 1, lane = 0;
  if (text.consumeInteger(10, number) || number >= registerCount || !text.consume_front("."))
    return false;
  operand.kind = text.consumeInteger(10, count) ? Operand::Lane : Operand::Vector;
  operand.element = bytesOf(text.take_front());
  if (StringRef index = text.substr(1);
      !index.empty() && (operand.kind != Operand::Lane || !index.consume_front("[") ||
                         index.consumeInteger(10, lane) || index != "]"))
    return false;
  const unsigned size = operand.element * (operand.kind == Operand::Lane ? 1 : count);
  operand.place = {vectorRegister(number).start + lane * size, size};
  return size != 0 && (lane + 1) * size <= vectorBytes;
}

bool readOperand(StringRef text, Operand &operand) {
  if (text.consume_front("#")) {
    uint64_t large = 0;
    const bool isLarge = !text.getAsInteger(0, large);
    operand.number = large;
    return isLarge || !text.getAsInteger(0, operand.number);
  }
  const StringRef letter = text.take_front(), rest = text.substr(1);
  const unsigned size = letter == "w" ? 4 : integerBytes;
  unsigned number = stackNumber;
  const bool isNumbered = !rest.getAsInteger(10, number) && number < registerCount;
  if (text == "sp" || text == "wsp" || (isNumbered && (letter == "w" || letter == "x")))
    operand = {Operand::Integer, integerRegister(number, size), size};
  else if (text == "xzr" || text == "wzr")
    operand = {Operand::ZeroRegister, {0, size}, size};
  else if (isNumbered && bytesOf(letter) != 0)
    operand = {Operand::Vector, vectorRegister(number, bytesOf(letter)), bytesOf(letter)};
  else if (text.contains('.'))
    return letter == "v" && readVector(rest, operand);
  else
    operand = {.kind = Operand::Name, .word = text.str()};
  return !text.empty();
}

/// Operands with commas between them. A shift or an extension goes with the one before it.
bool readOperands(StringRef text, SmallVectorImpl<Operand> &operands) {
  SmallVector<StringRef> parts;
  SplitString(text, parts, ",");
  for (const StringRef part : parts) {
    const auto [word, amount] = part.trim().split(" #");
    if (!is_contained<StringRef>({"lsl", "lsr", "asr", "ror", "msl"}, word) &&
        word.substr(1, 2) != "xt") {
      if (!readOperand(part.trim(), operands.emplace_back()))
        return false;
    } else if (operands.empty() ||
               (!amount.empty() && amount.getAsInteger(10, operands.back().amount))) {
      return false;
    } else {
      operands.back().word = word;
    }
  }
  return true;
}

/// Such as "x0, #16]!" or "x0], x1".
std::optional<Addressing> readAddressing(StringRef text) {
  auto [inside, after] = text.split(']');
  const Addressing::Mode mode = after.consume_front("!") ? Addressing::MovesBefore
                                : after.empty()          ? Addressing::Plain
                                                         : Addressing::MovesAfter;
  SmallVector<Operand, 2> terms;
  if (!readOperands(inside, terms) || !readOperands(after, terms) || terms.empty() ||
      terms.size() > 2 || terms[0].kind != Operand::Integer || terms[0].place.size != integerBytes)
    return std::nullopt;
  terms.resize(2);
  return Addressing{mode, terms[0].place, terms[1]};
}

std::optional<Instruction> parse(StringRef text) {
  Instruction instruction;
  const auto [name, address] = text.split(" [");
  const auto [mnemonic, operands] = name.split(' ');
  instruction.mnemonic = mnemonic;
  // A list in braces may be followed by the lane of all its registers.
  const auto [before, braced] = operands.split('{');
  const auto [list, rest] = braced.split(" }");
  const StringRef lane = rest.take_until([](char c) { return c == ','; });
  std::string flat = before.str();
  for (const StringRef member : split(list, ','))
    flat += member.empty() ? "" : (member + lane + ",").str();
  flat += rest.drop_front(lane.size());
  if (!address.empty())
    instruction.memory = readAddressing(address);
  if (mnemonic.empty() || !readOperands(StringRef(flat).trim(), instruction.operands) ||
      (!address.empty() && !instruction.memory))
    return std::nullopt;
  return instruction;
}

/// An instruction that a relocation may fill in: its bits under a mask, which covers the field too.
struct Relocatable {
  uint32_t type;
  uint32_t mask;
  uint32_t bits;
};

// clang-format off
constexpr Relocatable relocatables[] = {
    {ELF::R_AARCH64_JUMP26,              0xffffffff, 0x14000000}, // b
    {ELF::R_AARCH64_CALL26,              0xffffffff, 0x94000000}, // bl
    {ELF::R_AARCH64_CONDBR19,            0xfffffff0, 0x54000000}, // b.cond
    {ELF::R_AARCH64_CONDBR19,            0x7effffe0, 0x34000000}, // cbz and cbnz
    {ELF::R_AARCH64_TSTBR14,             0x7e07ffe0, 0x36000000}, // tbz and tbnz
    {ELF::R_AARCH64_ADR_PREL_LO21,       0xffffffe0, 0x10000000}, // adr
    {ELF::R_AARCH64_ADR_PREL_PG_HI21,    0xffffffe0, 0x90000000}, // adrp
    {ELF::R_AARCH64_ADR_GOT_PAGE,        0xffffffe0, 0x90000000},
    {ELF::R_AARCH64_ADD_ABS_LO12_NC,     0xfffffc00, 0x91000000}, // add
    {ELF::R_AARCH64_LD64_GOT_LO12_NC,    0xfffffc00, 0xf9400000}, // Loads, by their size.
    {ELF::R_AARCH64_LDST8_ABS_LO12_NC,   0xfbfffc00, 0x39400000},
    {ELF::R_AARCH64_LDST16_ABS_LO12_NC,  0xfbfffc00, 0x79400000},
    {ELF::R_AARCH64_LDST16_ABS_LO12_NC,  0xffbffc00, 0x79800000},
    {ELF::R_AARCH64_LDST32_ABS_LO12_NC,  0xfbfffc00, 0xb9400000},
    {ELF::R_AARCH64_LDST32_ABS_LO12_NC,  0xfffffc00, 0xb9800000},
    {ELF::R_AARCH64_LDST64_ABS_LO12_NC,  0xfbfffc00, 0xf9400000},
    {ELF::R_AARCH64_LDST128_ABS_LO12_NC, 0xfffffc00, 0x3dc00000},
    {ELF::R_AARCH64_LD_PREL_LO19,        0x3bffffe0, 0x18000000},
};
// clang-format on

} // namespace

Decoder::Decoder(const Image &image)
    : image(image),
      disassembler(LLVMCreateDisasm("aarch64-unknown-linux-gnu", nullptr, 0, nullptr, nullptr),
                   LLVMDisasmDispose) {}

std::string Decoder::disassemble(Address address) const {
  SmallVector<uint8_t, instructionBytes> bytes(
      image.sections[address.section].bytes.substr(address.offset, instructionBytes).bytes());
  std::array<char, 256> text{};
  if (LLVMDisasmInstruction(disassembler.get(), bytes.data(), bytes.size(), 0, text.data(),
                            text.size()) == 0)
    return "";
  SmallVector<StringRef> words;
  SplitString(StringRef(text.data()).split("//").first, words);
  return join(words, " ");
}

std::string Decoder::textAt(Address address) const {
  const Section &section = image.sections[address.section];
  const std::string text = disassemble(address);
  if (text.empty())
    return "bytes " + toHex(section.bytes.substr(address.offset, instructionBytes), true);
  const auto entry = section.relocations.find(address.offset);
  const StringRef symbol = entry == section.relocations.end() ? "" : entry->second.symbol;
  // The disassembler gives a branch's distance, which tells a reader little.
  const auto [start, last] = StringRef(text).rsplit('#');
  const bool isBranch = start == "b " || start == "bl " || start.starts_with("b.") ||
                        start.starts_with("cb") || start.starts_with("tb");
  if (int64_t distance = 0; isBranch && !last.getAsInteger(0, distance))
    return start.str() + (symbol.empty()
                              ? image.describe({address.section, address.offset + distance})
                              : symbol.str());
  return symbol.empty() ? text : text + " // " + symbol.str();
}

Expected<Instruction> Decoder::decode(Address address) const {
  const Section &section = image.sections[address.section];
  std::optional<Instruction> instruction = parse(disassemble(address));
  if (!instruction || address.offset % instructionBytes != 0 ||
      section.alignment < instructionBytes)
    return createStringError("an instruction is not known, or not aligned");

  for (auto entry =
           section.relocations.lower_bound(std::max<int64_t>(address.offset - integerBytes + 1, 0));
       entry != section.relocations.end() &&
       int64_t(entry->first) < address.offset + instructionBytes;
       ++entry) {
    const int64_t offset = entry->first - address.offset;
    auto hasType = [&](const Relocatable &row) { return row.type == entry->second.type; };
    // One that is not known may be as long as an address.
    if (offset <= -int64_t{instructionBytes} && any_of(relocatables, hasType))
      continue;
    const uint32_t bits = support::endian::read32le(section.bytes.data() + address.offset);
    if (offset != 0 || none_of(relocatables, [&](const Relocatable &row) {
          return hasType(row) && (bits & row.mask) == row.bits;
        }))
      return createStringError("a relocation is of a kind, or in a place, that is not supported");
    instruction->relocation = &entry->second;
  }
  return std::move(*instruction);
}

} // namespace bfly::verify::aarch64

// Draws encodings at random. Whatever the verifier admits is run under qemu, and each byte that the
// model claims to know must be the real one.

#include "isa/ModelRun.h"
#include "verify/isa/aarch64/Decode.h"
#include "verify/isa/aarch64/Processor.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

#include <gtest/gtest.h>

#include <cstring>
#include <fstream>
#include <set>

namespace bfly::verify::aarch64 {
namespace {

using llvm::StringRef;

/// The one register that points into memory, and where.
constexpr unsigned baseNumber = 28, baseOffset = 256;

/// As Stepper.s has it. There the base register counts from the start of the memory.
struct Record {
  std::array<uint8_t, flagsStart> registers;
  uint64_t flags;
  uint32_t instruction;
  std::array<uint8_t, 244> padding;
  std::array<uint8_t, 512> memory;

  /// The register file, and then the memory.
  std::vector<uint8_t> flatten() const {
    std::vector<uint8_t> bytes(registers.begin(), registers.end());
    for (unsigned flag = 0; flag < flagCount; ++flag)
      bytes.push_back(flags >> (31 - flag) & 1);
    llvm::append_range(bytes, memory);
    return bytes;
  }

  void setInteger(unsigned start, uint64_t value) {
    std::memcpy(&registers[start], &value, sizeof value);
  }
};

/// Aliases and many instructions need fields of all zeros or all ones, or two that are equal. Rare
/// ones are found as neighbours of those that are known.
uint32_t drawEncoding(Dice &dice, llvm::ArrayRef<uint32_t> known) {
  if (!known.empty() && dice() % 2 == 0) {
    uint32_t neighbour = known[dice() % known.size()];
    for (unsigned flips = 1 + dice() % 3; flips > 0; --flips)
      neighbour ^= 1U << (dice() % 32);
    return neighbour;
  }
  uint32_t bits = dice();
  auto set = [&](unsigned at, unsigned size, uint32_t value) {
    const uint32_t mask = ((1U << size) - 1) << at;
    bits = (bits & ~mask) | (value << at & mask);
  };
  for (const unsigned at : {0, 5, 10, 16})
    if (const unsigned choice = dice() % 8; choice < 3)
      set(at, 5, choice == 0 ? 0 : choice == 1 ? 31 : at == 5 ? baseNumber : bits >> 5);
  if (dice() % 8 == 0)
    set(10, 12, std::array{0, 7, 15, 31}[dice() % 4]);
  return bits;
}

/// These leave the program, or have no result to compare. The tests of whole functions have them.
bool isAboutControl(StringRef name) {
  return name.starts_with("b.") ||
         llvm::is_contained<StringRef>({"b", "bl", "br", "blr", "ret", "cbz", "cbnz", "tbz", "tbnz",
                                        "adr", "adrp", "nop", "csdb", "hint", "prfm", "sdiv",
                                        "udiv"},
                                       name);
}

bool canRun(const Instruction &instruction) {
  auto isReserved = [](const Operand &operand) {
    return operand.kind == Operand::Integer &&
           llvm::is_contained({baseNumber, linkNumber, stackNumber},
                              operand.place.start / integerBytes);
  };
  const std::optional<Addressing> &memory = instruction.memory;
  const bool isNear = memory
                          ? memory->base == integerRegister(baseNumber) &&
                                !isReserved(memory->offset) && std::abs(memory->offset.number) < 192
                          : !StringRef(instruction.mnemonic).starts_with("ld");
  return isNear && !isAboutControl(instruction.mnemonic) &&
         llvm::none_of(instruction.operands, isReserved);
}

/// What tells the forms of an instruction apart, for the share that each gets.
std::string formOf(const Instruction &instruction) {
  std::string form = instruction.mnemonic;
  for (const Operand &operand : instruction.operands)
    form += llvm::join_items(",", "", std::to_string(operand.kind),
                             std::to_string(operand.place.size), std::to_string(operand.element),
                             operand.kind == Operand::Name ? "" : operand.word);
  if (const std::optional<Addressing> &memory = instruction.memory)
    form +=
        std::to_string(memory->mode) + std::to_string(memory->offset.kind) + memory->offset.word;
  return form;
}

class AArch64Models : public testing::Test {
protected:
  struct Trial {
    std::string what;
    std::vector<std::optional<uint8_t>> modelled;
    bool isAllKnown;
  };

  AArch64Models() {
    initialise();
    image.sections.push_back(
        {.name = ".text", .bytes = {}, .alignment = instructionBytes, .isCode = true});
  }

  Record drawRecord(uint32_t encoding, const Instruction &instruction) {
    std::array<uint64_t, sizeof(Record) / 8> parts{};
    for (uint64_t &part : parts)
      part = drawBits(dice);
    auto record = std::bit_cast<Record>(parts);
    record.flags = dice() & 0xf0000000;
    record.instruction = encoding;
    record.setInteger(integerRegister(baseNumber).start, baseOffset);
    if (instruction.memory && instruction.memory->offset.kind == Operand::Integer)
      record.setInteger(instruction.memory->offset.place.start, dice() % 16 - 8);
    return record;
  }

  /// The base register is given back as an offset, like that of the record.
  std::vector<std::optional<uint8_t>> runModel(const Record &record, const Instruction &instruction,
                                               Width width, unsigned symbolicEighths) {
    const Convention &convention = callingConvention();
    const std::vector<uint8_t> real = record.flatten();
    ModelRun model(image, convention, width);
    auto bytesFor = [&](Register place, bool isIndex) {
      return model.makeBytes(llvm::ArrayRef(real).slice(place.start, place.size),
                             !isIndex && dice() % 8 < symbolicEighths, place.start == flagsStart);
    };
    for (const Convention::Entry &entry : convention.registers)
      if (entry.bytes != convention.stackPointer)
        model.state.write(
            entry.bytes.start,
            bytesFor(entry.bytes, instruction.memory &&
                                      entry.bytes.start == instruction.memory->offset.place.start));
    const Register base = integerRegister(baseNumber);
    const Pointer memory =
        model.addMemory(bytesFor({convention.size(), sizeof record.memory}, false));
    model.state.write(base.start, valueOf(Pointer{memory.area, baseOffset}));

    processor->step({uint32_t(image.sections.size() - 1), 0}, model.state);
    const std::optional<Pointer> moved = pointerOf(model.state.read(base));
    if (model.path.obstacle || !moved)
      return {};
    model.state.write(base.start, valueOf(moved->offset, integerBytes));
    return model.results();
  }

  void addTrials(uint32_t encoding, const Instruction &instruction) {
    // The processor remembers each address, so each instruction has a section of its own.
    image.sections.push_back(image.sections[0]);
    for (const auto &[bits, symbolicEighths] : {std::pair(16U, 0U), {16U, 6U}, {32U, 6U}}) {
      const Record record = drawRecord(encoding, instruction);
      auto modelled = runModel(record, instruction, {bits}, symbolicEighths);
      if (modelled.empty())
        continue;
      records.push_back(record);
      trials.push_back({processor->disassemble({0, 0}) + " in words of " + std::to_string(bits),
                        std::move(modelled), symbolicEighths == 0});
      compared.insert(modelOf(instruction));
    }
  }

  /// Replaces each record by what qemu makes of it.
  void emulate() {
    llvm::SmallString<64> folder;
    ASSERT_FALSE(llvm::sys::fs::createUniqueDirectory("bfly-test", folder));
    const size_t size = records.size() * sizeof(Record);
    std::ofstream((folder + "/in").str())
        .write(reinterpret_cast<const char *>(records.data()), std::streamsize(size));
    const std::string command =
        ("cd '" + folder +
         "' && aarch64-linux-gnu-gcc -nostdlib -static -Wl,--no-warn-rwx-segments "
         "'" BFLY_VERIFY_TESTS
         "/isa/aarch64/Stepper.s' && qemu-aarch64 -cpu cortex-a72 a.out <in >out")
            .str();
    EXPECT_EQ(std::system(command.c_str()), 0);
    const auto output = llvm::MemoryBuffer::getFile(folder + "/out");
    std::ignore = llvm::sys::fs::remove_directories(folder);
    ASSERT_TRUE(output);
    ASSERT_EQ((*output)->getBufferSize(), size)
        << "qemu refuses " << trials[(*output)->getBufferSize() / sizeof(Record)].what;
    std::memcpy(records.data(), (*output)->getBufferStart(), size);
  }

  Image image;
  std::unique_ptr<Processor> processor;
  Dice dice{1};
  std::vector<Record> records;
  std::vector<Trial> trials;
  std::set<std::string> compared;
};

TEST_F(AArch64Models, AgreeWithQemu) {
  const char *wanted = std::getenv("BFLY_SAMPLES");
  const int runsOfEachForm = wanted ? std::stoi(wanted) : 2;
  const std::vector<std::string> names = modelNames();
  const std::set<std::string> modelled(names.begin(), names.end());
  const Decoder decoder(image);
  processor = makeProcessor(image);
  std::map<std::string, int> seen;
  std::vector<uint32_t> known;
  for (int draw = 0; draw < 500'000 * runsOfEachForm; ++draw) {
    const uint32_t encoding = drawEncoding(dice, known);
    image.sections[0].bytes = {reinterpret_cast<const char *>(&encoding), sizeof encoding};
    const auto instruction = llvm::expectedToOptional(decoder.decode({0, 0}));
    if (instruction && canRun(*instruction) && modelled.contains(modelOf(*instruction)) &&
        ++seen[formOf(*instruction)] <= runsOfEachForm) {
      known.push_back(encoding);
      addTrials(encoding, *instruction);
    }
  }
  ASSERT_NO_FATAL_FAILURE(emulate());

  size_t wholeRuns = 0;
  std::set<std::string> faults;
  for (const auto &[trial, record] : llvm::zip_equal(trials, records)) {
    bool isWhole = true;
    for (const auto &[at, byte, real] : llvm::enumerate(trial.modelled, record.flatten())) {
      isWhole &= byte || at / integerBytes == stackNumber;
      if (byte.value_or(real) != real)
        faults.insert(trial.what);
    }
    if (trial.isAllKnown && !isWhole)
      faults.insert(trial.what + " is not followed on known values");
    wholeRuns += isWhole;
  }
  EXPECT_TRUE(faults.empty()) << llvm::join(faults, "\n");
  for (const std::string &name : names)
    EXPECT_TRUE(compared.contains(name) || isAboutControl(name))
        << name << " has a model that nothing reaches";
  // The rest shuffle or shift by data, or saturate what is wider than a word.
  EXPECT_GT(wholeRuns, trials.size() / 10 * 9);
  std::cout << trials.size() << " runs of " << seen.size() << " forms of " << compared.size()
            << " of " << names.size() << " models\n";
}

} // namespace
} // namespace bfly::verify::aarch64

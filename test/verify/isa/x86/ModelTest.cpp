// Tries every opcode in every encoding. Whatever the verifier admits is run on this processor, and
// each byte that the model claims to know must be the real one.

#include "isa/ModelRun.h"
#include "isa/x86/Cpu.h"
#include "verify/isa/x86/Decode.h"
#include "verify/isa/x86/Processor.h"

#include "llvm/ADT/StringExtras.h"

#include <gtest/gtest.h>

#include <cstring>
#include <random>
#include <set>

namespace bfly::verify::test {
namespace {

using llvm::StringRef;
using namespace x86;

/// Its registers are random, and an operand in memory is near rsi.
std::string encode(Instruction::Encoding encoding, unsigned map, unsigned opcode, unsigned prefix,
                   unsigned field, Dice &dice) {
  auto bits = [&](unsigned count) { return unsigned(dice() % (1U << count)); };
  const bool inMemory = bits(1) != 0;
  // Many instructions need these fields at their defaults.
  const unsigned extensions = bits(1) != 0 ? 0 : bits(3) & (inMemory ? 4 : 7),
                 other = bits(1) != 0 ? 0 : bits(4), wide = bits(1);
  std::vector<unsigned> bytes;
  if (encoding == Instruction::Legacy) {
    if (prefix != 0)
      bytes.push_back(std::array{0x66U, 0xf3U, 0xf2U}[prefix - 1]);
    if (wide != 0 || extensions != 0)
      bytes.push_back(0x40 | wide << 3 | extensions);
    if (map != 0)
      bytes.push_back(0x0f);
    if (map > 1)
      bytes.push_back(map == 2 ? 0x38 : 0x3a);
  } else if (encoding == Instruction::Vex) {
    bytes = {0xc4, (~extensions & 7) << 5 | map,
             wide << 7 | (~other & 15) << 3 | bits(1) << 2 | prefix};
  } else {
    const unsigned mask = bits(1) != 0 ? 0 : bits(3), broadcasts = bits(2) == 0;
    bytes = {0x62, (~extensions & 7) << 5 | (bits(2) != 0) << 4 | map,
             wide << 7 | (~other & 15) << 3 | 4 | prefix,
             (bits(2) == 0) << 7 | unsigned(dice() % 3) << 5 | broadcasts << 4 |
                 (bits(2) != 0) << 3 | mask};
  }
  bytes.push_back(opcode);
  bytes.push_back((inMemory ? 0x46 : 0xc0 | bits(3)) | field << 3);
  if (inMemory)
    bytes.push_back(encoding == Instruction::Evex ? bits(1) : std::array{0U, 0U, 32U, 2U}[bits(2)]);
  while (bytes.size() < 15)
    bytes.push_back(bits(std::array{3U, 3U, 6U, 8U}[bits(2)]));
  return {bytes.begin(), bytes.end()};
}

CpuState drawState(Dice &dice) {
  std::array<uint64_t, sizeof(CpuState) / 8> parts{};
  for (uint64_t &part : parts)
    part = drawBits(dice);
  CpuState state{};
  std::memcpy(&state, parts.data(), sizeof state);
  state.flags = dice() & 0x8c1;
  return state;
}

constexpr std::array<unsigned, flagCount> flagBits{0, 6, 7, 11};

/// As the register file has them, and then the memory.
std::vector<uint8_t> flatten(const CpuState &state) {
  std::vector<uint8_t> bytes;
  for (const uint64_t integer : state.integers)
    for (unsigned at = 0; at < 64; at += 8)
      bytes.push_back(integer >> at);
  for (const auto &vector : state.vectors)
    llvm::append_range(bytes, vector);
  for (const uint64_t mask : state.masks)
    for (unsigned bit = 0; bit < maskBits; ++bit)
      bytes.push_back(mask >> bit & 1);
  for (const unsigned bit : flagBits)
    bytes.push_back(state.flags >> bit & 1);
  llvm::append_range(bytes, state.memory);
  return bytes;
}

void load(ModelRun &model, const Instruction &instruction, llvm::ArrayRef<uint8_t> real,
          unsigned symbolicEighths, Dice &dice) {
  auto bytesFor = [&](Register place, bool areTruths) {
    return model.makeBytes(real.slice(place.start, place.size), dice() % 8 < symbolicEighths,
                           areTruths);
  };
  for (const auto &[name, place, isSaved] : systemV().registers) {
    const bool isUsed = place.start < vectorsStart || place.start == flagsStart ||
                        place == instruction.mask ||
                        llvm::any_of(
                            instruction.operands,
                            [&](const Operand &operand) { return operand.start == place.start; });
    if (place != systemV().stackPointer)
      model.state.write(
          place.start, isUsed ? bytesFor(place, place.start >= masksStart)
                              : model.makeBytes(real.slice(place.start, place.size), false, false));
  }
  const Bytes array = bytesFor({systemV().size(), sizeof(CpuState::memory)}, false);
  model.state.write(integerRegister(Rsi).start, valueOf(model.addMemory(array)));
}

/// These leave the stub, or have no result to compare. The tests of whole functions have them.
bool isAboutControl(StringRef name) {
  return name.starts_with("j") || name.starts_with("prefetch") ||
         llvm::is_contained<StringRef>(
             {"call", "ret", "push", "pop", "leave", "cpuid", "xgetbv", "div", "idiv", "endbr64"},
             name);
}

bool canRun(const Instruction &instruction) {
  const bool inMemory = llvm::any_of(instruction.operands, [](const Operand &each) {
    return each.kind == Operand::Memory &&
           (!each.base || each.index || each.base->start != integerRegister(Rsi).start);
  });
  return !isAboutControl(instruction.mnemonic) && !inMemory &&
         llvm::none_of(instruction.operands, [](const Operand &each) {
           return each.kind == Operand::Integer &&
                  llvm::is_contained({Rsp, Rsi}, each.start / integerBytes);
         });
}

int failures() {
  return testing::UnitTest::GetInstance()->current_test_info()->result()->total_part_count();
}

class X86Models : public testing::Test {
protected:
  X86Models() { image.sections.push_back({.name = ".text", .bytes = {}, .isCode = true}); }

  void tryEncoding(const std::string &bytes, const Instruction &instruction, Processor &processor,
                   Address address) {
    const StringRef name =
        StringRef(instruction.mnemonic).drop_front(instruction.mnemonic[0] == 'v' ? 1 : 0);
    for (const auto &[bits, symbolicEighths] : {std::pair(16U, 0U), {16U, 6U}, {32U, 6U}}) {
      CpuState real = drawState(dice);
      ModelRun model(image, systemV(), {bits});
      load(model, instruction, flatten(real), symbolicEighths, dice);
      processor.step(address, model.state);
      if (model.path.obstacle)
        continue;
      if (!llvm::all_of(llvm::make_first_range(model.state.features), Cpu::has)) {
        unavailable.insert(name.str());
        return;
      }
      const std::string what = processor.disassemble(address) + " (" + llvm::toHex(bytes) +
                               ") in words of " + std::to_string(bits);
      ASSERT_TRUE(cpu.run(bytes, real)) << "the processor refuses " << what;
      compare(model.results(), flatten(real), symbolicEighths == 0, what);
      compared.insert(name.str());
    }
  }

  void compare(llvm::ArrayRef<std::optional<uint8_t>> modelled, llvm::ArrayRef<uint8_t> real,
               bool isAllKnown, const std::string &what) {
    bool isWhole = true;
    for (unsigned at = 0; at < real.size(); ++at) {
      const unsigned inVectors = at - vectorsStart;
      const bool isAbsent = at < flagsStart && at >= vectorsStart &&
                            (inVectors >= Cpu::vectorCount() * vectorBytes
                                 ? !Cpu::has("avx512")
                                 : inVectors % vectorBytes >= Cpu::vectorSize());
      if (isAbsent || at / integerBytes == Rsp || at / integerBytes == Rsi)
        continue;
      isWhole &= modelled[at] || at - flagsStart < flagCount;
      ASSERT_EQ(int{modelled[at].value_or(real[at])}, int{real[at]}) << what << ", byte " << at;
    }
    if (isAllKnown && !StringRef(what).starts_with("lea")) {
      EXPECT_TRUE(isWhole) << what << " is not followed on known values";
    }
    ++runs;
    wholeRuns += isWhole;
  }

  Cpu cpu;
  Image image;
  Dice dice{1};
  std::set<std::string> compared, unavailable;
  unsigned runs = 0, wholeRuns = 0;
};

// Its model takes another way for each kind of table, and many processors cannot run it.
TEST_F(X86Models, TernaryLogicFollowsEveryTable) {
  const Decoder decoder(image);
  const std::unique_ptr<Processor> processor = makeProcessor(image);
  for (unsigned table = 0; table < 256; ++table) {
    // vpternlogd zmm0, zmm1, zmm2, table
    image.sections.push_back(image.sections[0]);
    image.sections.back().bytes = image.keep(std::string("\x62\xf3\x75\x48\x25\xc2") + char(table));
    const Address address{table + 1, 0};
    CpuState state = drawState(dice);
    ModelRun model(image, systemV(), {16});
    load(model, llvm::cantFail(decoder.decode(address)), flatten(state), 8, dice);
    processor->step(address, model.state);
    const auto results = model.results();
    for (unsigned bit = 0; bit < 512; ++bit) {
      auto of = [&](unsigned source) { return state.vectors[source][bit / 8] >> bit % 8 & 1; };
      ASSERT_EQ(results[vectorsStart + bit / 8].value() >> bit % 8 & 1,
                int(table >> (4 * of(0) + 2 * of(1) + of(2)) & 1))
          << "table " << table;
    }
  }
}

TEST_F(X86Models, AgreeWithTheProcessor) {
  // Each opcode gets a few tries, and one that has a model gets many more.
  constexpr unsigned fewTries = 12, manyTries = 128;
  const char *wanted = std::getenv("BFLY_SAMPLES");
  const int runsOfEachForm = wanted ? std::stoi(wanted) : 10;
  std::map<std::tuple<std::string, unsigned, Instruction::Encoding>, int> seen;
  const std::vector<std::string> names = modelledMnemonics();
  const std::set<std::string> modelled(names.begin(), names.end());
  // Dice of their own give the same encodings on every processor.
  Dice forEncodings(2);
  const Decoder decoder(image);
  const std::unique_ptr<Processor> processor = makeProcessor(image);
  for (const auto encoding : {Instruction::Legacy, Instruction::Vex, Instruction::Evex})
    for (unsigned form = encoding == Instruction::Legacy ? 0 : 1024; form < 4096 && failures() < 20;
         ++form)
      for (unsigned attempt = 0, tries = 8 * fewTries; attempt < tries; ++attempt) {
        const std::string bytes =
            encode(encoding, form / 1024, form / 4 % 256, form % 4, attempt % 8, forEncodings);
        image.sections[0].bytes = bytes;
        const auto instruction = llvm::expectedToOptional(decoder.decode({0, 0}));
        if (!instruction || !canRun(*instruction) ||
            !(modelled.contains(instruction->mnemonic) ||
              modelled.contains(instruction->mnemonic.substr(1))))
          continue;
        tries = 8 * manyTries;
        if (++seen[{instruction->mnemonic, form, encoding}] > runsOfEachForm)
          continue;
        // The processor remembers each address, so each instruction has a section of its own.
        image.sections.push_back(image.sections[0]);
        tryEncoding(bytes.substr(0, instruction->length), *instruction, *processor,
                    {uint32_t(image.sections.size() - 1), 0});
      }

  ASSERT_EQ(failures(), 0);
  for (const std::string &name : names)
    EXPECT_TRUE(compared.contains(name) || unavailable.contains(name) || isAboutControl(name))
        << name << " has a model that nothing reaches";
  // The rest shuffle or shift by data, or need bits of it.
  EXPECT_GT(wholeRuns, runs / 10 * 9);
  std::cout << runs << " runs of " << compared.size() << " of " << names.size() << " mnemonics\n";
}

} // namespace
} // namespace bfly::verify::test

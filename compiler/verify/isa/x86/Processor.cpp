// Decodes each instruction once, finds its model and the extensions that it needs, and runs it.

#include "verify/isa/x86/Processor.h"

#include "verify/isa/x86/Execution.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/TargetSelect.h"

using namespace llvm;

namespace bfly::verify::x86 {
namespace {

/// Bounds the memory for code that runs once.
constexpr size_t maxDecoded = 1 << 17;

const Models &models() {
  static const Models all = [] {
    Models table;
    for (const auto add :
         {addScalarModels, addMaskModels, addArithmeticModels, addMoveModels, addShuffleModels})
      add(table);
    return table;
  }();
  return all;
}

/// "sse4" stands for SSE3 to SSE4.2, "avx2" for AVX too, and "avx512" for its parts F, BW and VL.
SmallVector<StringRef, 2> featuresOf(const Instruction &instruction, const Model &model) {
  const bool isWidest = instruction.encoding == Instruction::Evex || instruction.mnemonic[0] == 'k';
  const bool isLegacy = instruction.encoding == Instruction::Legacy;
  SmallVector<StringRef, 2> features;
  if (isWidest || instruction.mnemonic[0] == 'v')
    features.push_back(isWidest ? "avx512" : "avx2");
  for (const StringRef feature : split(model.feature, ' '))
    if (feature == "sse4" ? isLegacy
                          : !feature.empty() && (isWidest || !feature.starts_with("avx512")))
      features.push_back(feature);
  if (isLegacy && instruction.mnemonic == "pextrw" &&
      instruction.operands[0].kind == Operand::Memory)
    features.push_back("sse4");
  return features;
}

struct Decoded {
  Instruction instruction;
  const Model *model;
  SmallVector<StringRef, 2> features;
};

class X86Processor : public Processor {
public:
  explicit X86Processor(const Image &image) : decoder(image) {}

  const Convention &convention() const override { return systemV(); }
  std::string disassemble(Address address) override { return decoder.textAt(address); }

  void step(Address address, State &state) override {
    Expected<const Decoded &> decoded = decode(address);
    if (!decoded)
      return state.path.stop(Obstacle::Unsupported, toString(decoded.takeError()));
    for (const StringRef feature : decoded->features)
      state.require(feature);
    Execution run(decoded->instruction, address, state);
    state.jump(
        state.alu.apply(Op::Add, state.next, valueOf(decoded->instruction.length, integerBytes)));
    decoded->model->run(run);
  }

  void saveReturnAddress(View address, State &state) const override {
    moveStack(state, Op::Sub);
    state.store(state.read(integerRegister(Rsp)), address);
  }

  Value takeReturnAddress(State &state) const override {
    Value address(state.load(state.read(integerRegister(Rsp)), integerBytes));
    moveStack(state, Op::Add);
    return address;
  }

  bool provides(StringRef features, StringRef feature) const override {
    auto has = [&](StringRef name) {
      return is_contained(split(features, ','), ("+" + name).str());
    };
    const bool hasWidest = has("avx512f") && has("avx512bw") && has("avx512vl");
    return feature == "avx512"                      ? hasWidest
           : feature == "avx2" || feature == "sse4" ? hasWidest || has("avx2")
                                                    : has(feature);
  }

private:
  static void moveStack(State &state, Op op) {
    const Register top = integerRegister(Rsp);
    state.write(top.start,
                state.alu.apply(op, state.read(top), valueOf(integerBytes, integerBytes)));
  }
  Expected<const Decoded &> decode(Address address);

  Decoder decoder;
  DenseMap<std::pair<uint32_t, int64_t>, std::unique_ptr<Decoded>> known;
};

Expected<const Decoded &> X86Processor::decode(Address address) {
  if (known.size() > maxDecoded)
    known.clear();
  std::unique_ptr<Decoded> &entry = known[{address.section, address.offset}];
  if (entry)
    return *entry;
  Expected<Instruction> instruction = decoder.decode(address);
  if (!instruction)
    return instruction.takeError();
  const bool isLegacy = instruction->encoding == Instruction::Legacy;
  StringRef name = instruction->mnemonic;
  const bool isNewer = !isLegacy && name.consume_front("v");
  const auto model = models().find(name);
  if (model == models().end() || (isNewer && model->second.form == Model::Scalar))
    return createStringError("an instruction is not known");
  auto &operands = instruction->operands;
  if (isLegacy && model->second.form == Model::Binary && !operands.empty())
    operands.insert(operands.begin(), Operand(operands[0]));
  entry = std::make_unique<Decoded>(
      Decoded{*instruction, &model->second, featuresOf(*instruction, model->second)});
  return *entry;
}

} // namespace

void initialise() {
  LLVMInitializeX86TargetInfo();
  LLVMInitializeX86TargetMC();
  LLVMInitializeX86AsmParser();
  LLVMInitializeX86Disassembler();
}

std::unique_ptr<Processor> makeProcessor(const Image &image) {
  return std::make_unique<X86Processor>(image);
}

std::vector<std::string> modelledMnemonics() {
  return {models().keys().begin(), models().keys().end()};
}

} // namespace bfly::verify::x86

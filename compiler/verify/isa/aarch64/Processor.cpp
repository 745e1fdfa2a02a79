// Decodes each instruction once, finds its model, and runs it.

#include "verify/isa/aarch64/Processor.h"

#include "verify/isa/aarch64/Execution.h"

#include "llvm/Support/TargetSelect.h"

using namespace llvm;

namespace bfly::verify::aarch64 {
namespace {

/// Bounds the memory for code that runs once.
constexpr size_t maxDecoded = 1 << 17;
constexpr StringLiteral onVectors = " on vectors";

const Models &models() {
  static const Models all = [] {
    Models table, vectors;
    for (const auto add : {addScalarModels, addControlModels, addTransferModels})
      add(table);
    for (const auto add : {addArithmeticModels, addShuffleModels})
      add(vectors);
    for (auto &[name, model] : vectors)
      table[(name + onVectors).str()] = std::move(model);
    return table;
  }();
  return all;
}

class AArch64Processor : public Processor {
public:
  explicit AArch64Processor(const Image &image) : decoder(image) {}

  const Convention &convention() const override { return callingConvention(); }
  std::string disassemble(Address address) override { return decoder.textAt(address); }

  void step(Address address, State &state) override {
    if (known.size() > maxDecoded)
      known.clear();
    auto &[instruction, model] = known[address];
    if (!model) {
      if (Error error = decoder.decode(address).moveInto(instruction))
        return state.path.stop(Obstacle::Unsupported, toString(std::move(error)));
      const auto found = models().find(modelOf(instruction));
      if (found == models().end())
        return state.path.stop(Obstacle::Unsupported, "an instruction is not known");
      model = &found->second;
    }
    state.jump(state.alu.apply(Op::Add, state.next, valueOf(instructionBytes, integerBytes)));
    Execution run(instruction, address, state);
    (*model)(run);
  }

  void saveReturnAddress(View address, State &state) const override {
    state.write(integerRegister(linkNumber).start, address);
  }
  Value takeReturnAddress(State &state) const override {
    return Value(state.read(integerRegister(linkNumber)));
  }

  /// Every model is of the base set, and requires nothing.
  bool provides(StringRef, StringRef) const override { return false; }

private:
  Decoder decoder;
  std::map<Address, std::pair<Instruction, const Models::mapped_type *>> known;
};

} // namespace

void initialise() {
  LLVMInitializeAArch64TargetInfo();
  LLVMInitializeAArch64TargetMC();
  LLVMInitializeAArch64AsmParser();
  LLVMInitializeAArch64Disassembler();
}

std::unique_ptr<Processor> makeProcessor(const Image &image) {
  return std::make_unique<AArch64Processor>(image);
}

std::string modelOf(const Instruction &instruction) {
  const bool transfers = instruction.memory || instruction.mnemonic == "ldr";
  return !transfers && any_of(instruction.operands, std::mem_fn(&Operand::isInVector))
             ? instruction.mnemonic + onVectors.str()
             : instruction.mnemonic;
}

std::vector<std::string> modelNames() { return {models().keys().begin(), models().keys().end()}; }

} // namespace bfly::verify::aarch64

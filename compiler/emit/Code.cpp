#include "emit/Code.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/raw_ostream.h"

namespace bfly {

Counts Code::counts() const {
  Counts counts;
  for (const Loop &loop : loops)
    for (const Instruction &instruction : loop.body) {
      const int64_t times = loop.pass.iterations();
      switch (instruction.kind) {
      case Instruction::Load:
      case Instruction::Broadcast:
        counts.loads += times;
        break;
      case Instruction::Store:
        counts.stores += times;
        break;
      case Instruction::Shuffle:
        counts.shuffles += times;
        break;
      case Instruction::Operation:
        (info(instruction.op).family == WordOpInfo::Multiply ? counts.multiplies : counts.simple) +=
            times;
        break;
      default:
        break;
      }
    }
  return counts;
}

Counts LoweredKernel::counts() const {
  Counts counts;
  for (const Code &code : phases)
    counts += code.counts();
  return counts;
}

void print(llvm::raw_ostream &os, const Code &code) {
  static constexpr const char *names[] = {"load",    "broadcast", "store", "constant",
                                          "shuffle", "",          "carry", "check"};
  for (const Loop &loop : code.loops) {
    os << "loop of " << loop.pass.iterations() << "\n";
    for (auto [position, instruction] : llvm::enumerate(loop.body)) {
      os << "  %" << position << " = " << names[instruction.kind];
      if (instruction.kind == Instruction::Operation)
        os << info(instruction.op).name;
      for (unsigned operand : instruction.operands)
        os << " %" << operand;
      os << "  ; " << instruction.name << "\n";
    }
  }
}

} // namespace bfly

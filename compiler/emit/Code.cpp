#include "emit/Code.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/raw_ostream.h"

namespace bfly {

void Loop::select(llvm::ArrayRef<unsigned> positions) {
  constexpr unsigned dropped = UINT_MAX;
  std::vector<unsigned> moved(body.size(), dropped);
  for (auto [to, from] : llvm::enumerate(positions))
    moved[from] = to;
  std::vector<Instruction> kept;
  kept.reserve(positions.size());
  for (unsigned from : positions) {
    Instruction &instruction = kept.emplace_back(std::move(body[from]));
    for (unsigned &other : llvm::concat<unsigned>(instruction.operands, instruction.after))
      other = moved[other];
    llvm::erase(instruction.after, dropped);
    if (instruction.kind == Instruction::Carry)
      instruction.carried = moved[instruction.carried];
  }
  body = std::move(kept);
}

void Loop::prune() {
  std::vector<bool> needed(body.size());
  for (auto [position, instruction] : llvm::enumerate(body))
    if (instruction.kind == Instruction::Store || instruction.kind == Instruction::Check)
      needed[position] = true;
    else if (instruction.kind == Instruction::Carry)
      needed[instruction.carried] = true;
  std::vector<unsigned> positions;
  for (unsigned position = body.size(); position-- > 0;) {
    if (!needed[position])
      continue;
    positions.push_back(position);
    for (unsigned operand : body[position].operands)
      needed[operand] = true;
  }
  std::reverse(positions.begin(), positions.end());
  if (positions.size() < body.size())
    select(positions);
}

size_t Code::sharedLoops() const {
  return llvm::count_if(loops, [](const Loop &loop) { return loop.pass.rounds == 1; });
}

llvm::ArrayRef<Buffer> Code::parameters() const {
  return llvm::ArrayRef(buffers).take_until(
      [](const Buffer &buffer) { return buffer.kind == Buffer::Temporary; });
}

bool Code::returnsFlag() const {
  return llvm::any_of(buffers, [](const Buffer &buffer) { return buffer.testedForZero; });
}

Counts Code::counts() const {
  Counts counts;
  for (const Loop &loop : loops)
    for (const Instruction &instruction : loop.body) {
      const int64_t times = instruction.spills ? 0 : loop.pass.iterations() * loop.pass.rounds;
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
      case Instruction::EvenProducts:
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
  static constexpr const char *names[] = {"load", "broadcast", "store", "constant", "shuffle",
                                          "",     "even ",     "carry", "check"};
  for (const Loop &loop : code.loops) {
    os << "loop of " << loop.pass.iterations() << "\n";
    for (auto [position, instruction] : llvm::enumerate(loop.body)) {
      os << "  %" << position << " = " << names[instruction.kind];
      if (instruction.kind == Instruction::Operation ||
          instruction.kind == Instruction::EvenProducts)
        os << info(instruction.op).name;
      for (unsigned operand : instruction.operands)
        os << " %" << operand;
      os << "  ; " << instruction.name << "\n";
    }
  }
}

} // namespace bfly

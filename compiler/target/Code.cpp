// Reordering and pruning a loop, counting its instructions, and the text of `--print code`.

#include "target/Code.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/raw_ostream.h"

namespace bfly {

const ShuffleRow &Instruction::rowIn(const Target &target) const {
  if (kind == Shuffle)
    return target.rowFor(mask, type.word);
  // A zero costs as much as some other byte of the same block.
  std::vector<int> picks = mask;
  for (auto [place, pick] : llvm::enumerate(picks))
    if (pick < 0)
      pick = static_cast<int>(place - place % blockBytes);
  return target.rowFor(picks, {8});
}

void Loop::select(llvm::ArrayRef<unsigned> positions) {
  constexpr unsigned dropped = UINT_MAX;
  std::vector<unsigned> moved(body.size(), dropped);
  for (auto [to, from] : llvm::enumerate(positions))
    moved[from] = to;
  std::vector<Instruction> kept;
  kept.reserve(positions.size());
  for (unsigned from : positions) {
    Instruction &instruction = kept.emplace_back(std::move(body[from]));
    for (unsigned &other :
         llvm::concat<unsigned>(instruction.operands, instruction.arguments, instruction.after))
      other = moved[other];
    llvm::erase(instruction.after, dropped);
    if (instruction.carries())
      instruction.carried = moved[instruction.carried];
  }
  body = std::move(kept);
}

void Loop::prune() {
  std::vector<bool> needed(body.size());
  for (auto [position, instruction] : llvm::enumerate(body))
    if (instruction.kind == Instruction::Store || instruction.kind == Instruction::Check)
      needed[position] = true;
    else if (instruction.carries())
      needed[instruction.carried] = true;
  std::vector<unsigned> positions;
  for (unsigned position = body.size(); position-- > 0;) {
    if (!needed[position])
      continue;
    positions.push_back(position);
    for (unsigned operand :
         llvm::concat<unsigned>(body[position].operands, body[position].arguments))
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

bool Code::touches(unsigned buffer) const {
  return llvm::any_of(loops, [&](const Loop &loop) {
    return llvm::any_of(loop.body, [&](const Instruction &instruction) {
      return instruction.touchesMemory() && instruction.access.buffer == buffer;
    });
  });
}

bool Code::returnsFlag() const {
  return llvm::any_of(buffers, [](const Buffer &buffer) { return buffer.testedForZero; });
}

static void count(const Instruction &instruction, const Target &target, int64_t runs,
                  Counts &counts) {
  if (instruction.kind == Instruction::Load || instruction.kind == Instruction::Broadcast)
    counts.loads += runs;
  else if (instruction.kind == Instruction::Store)
    counts.stores += runs;
  else if (instruction.shuffles())
    counts.shuffles += runs;
  else if (instruction.kind == Instruction::Operation)
    for (const UnitId unit : instruction.row->work.units) {
      const Unit::Kind kind = target.units[unit].kind;
      (kind == Unit::Multiply  ? counts.multiplies
       : kind == Unit::Shuffle ? counts.shuffles
                               : counts.simple) += runs;
    }
}

Counts LoweredKernel::counts() const {
  Counts counts;
  for (const Code &code : phases)
    for (const Loop &loop : code.loops)
      for (const Instruction &instruction : loop.body)
        if (!instruction.spills)
          count(instruction, *code.target, loop.pass.iterations() * loop.pass.rounds, counts);
  return counts;
}

static void print(llvm::raw_ostream &os, const Instruction &instruction, const Code &code) {
  static constexpr const char *kinds[] = {"load",    "broadcast",     "store", "constant",
                                          "shuffle", "shuffle bytes", "",      "carry",
                                          "check",   "double"};
  os << (instruction.row ? instruction.row->name() : kinds[instruction.kind]);
  for (const unsigned operand : instruction.operands)
    os << " %" << operand;
  if (instruction.element)
    os << "[" << unsigned{*instruction.element} << "]";
  if (instruction.distance != 0)
    os << " " << instruction.distance;
  if (instruction.kind == Instruction::Constant) {
    const WordType word = instruction.type.word;
    const auto first = llvm::ArrayRef(instruction.words).take_front(instruction.type.lanes);
    os << " <";
    llvm::interleave(first, os, [&](Word x) { os << word.read(x, word.signedRange()); }, " ");
    os << (first.size() < instruction.words.size() ? " ...>" : ">");
  } else if (instruction.touchesMemory()) {
    print(os << " ", instruction.access, code.buffers);
  }
  if (instruction.bytes != 0)
    os << ", " << instruction.bytes << " bytes";
  if (instruction.skipped != 0)
    os << " from byte " << instruction.skipped;

  os << "  ; " << instruction.name;
  if (instruction.row)
    os << ", " << instruction.row->mnemonic;
  if (instruction.shuffles())
    os << ", " << instruction.rowIn(*code.target).mnemonic;
}

void print(llvm::raw_ostream &os, const Code &code) {
  for (const Loop &loop : code.loops) {
    os << "loop of " << loop.pass.iterations() << "\n";
    for (auto [position, instruction] : llvm::enumerate(loop.body)) {
      print(os << "  %" << position << " = ", instruction, code);
      os << "\n";
    }
  }
}

} // namespace bfly

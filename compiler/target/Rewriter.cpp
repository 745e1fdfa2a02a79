// Appends instructions to the new body.

#include "target/Rewriter.h"

namespace bfly {

Rewriter::Rewriter(llvm::ArrayRef<Instruction> old, const Target &target)
    : old(old), target(target), users(old.size()) {
  for (const Instruction &instruction : old)
    for (const unsigned operand : instruction.operands)
      ++users[operand];
}

unsigned Rewriter::copy(Instruction instruction, llvm::ArrayRef<unsigned> moved) {
  for (unsigned &other : llvm::concat<unsigned>(instruction.operands, instruction.after))
    other = moved[other];
  body.push_back(std::move(instruction));
  return body.size() - 1;
}

unsigned Rewriter::add(Instruction::Kind kind, llvm::ArrayRef<unsigned> operands,
                       llvm::StringRef suffix) {
  Instruction &instruction = body.emplace_back();
  instruction.kind = kind;
  instruction.type = source->type;
  instruction.operands.assign(operands.begin(), operands.end());
  instruction.computes = source->computes;
  instruction.stage = source->stage;
  instruction.name = source->name + suffix.str();
  return body.size() - 1;
}

unsigned Rewriter::operate(const InstructionRow &row, llvm::ArrayRef<unsigned> operands,
                           llvm::StringRef suffix) {
  const unsigned result = add(Instruction::Operation, operands, suffix);
  body[result].row = &row;
  return result;
}

Rewriter::Halves Rewriter::combine(const InstructionRow &row, Halves a, Halves b) {
  return {operate(row, {a[0], b[0]}, ".even"), operate(row, {a[1], b[1]}, ".odd")};
}

unsigned Rewriter::shuffle(llvm::ArrayRef<unsigned> operands,
                           llvm::function_ref<unsigned(unsigned)> pick, llvm::StringRef suffix) {
  const unsigned result = add(Instruction::Shuffle, operands, suffix);
  for (unsigned lane = 0; lane < source->type.lanes; ++lane)
    body[result].mask.push_back(static_cast<int>(pick(lane)));
  return result;
}

unsigned Rewriter::blend(unsigned even, unsigned odd, llvm::StringRef suffix) {
  return shuffle(
      {even, odd}, [&](unsigned lane) { return lane % 2 * source->type.lanes + lane; }, suffix);
}

Rewriter::Halves Rewriter::startCarry() {
  return {add(Instruction::Carry, {}, ".even"), add(Instruction::Carry, {}, ".odd")};
}

void Rewriter::endCarry(Halves carries, Halves carried) {
  for (const unsigned half : {0, 1})
    body[carries[half]].carried = carried[half];
}

} // namespace bfly

#include "emit/Schedule.h"

#include "llvm/ADT/STLExtras.h"

#include <list>

namespace bfly {
namespace {

/// Less than any processor's. Hiding all of a multiply's latency here would take more registers
/// than there are, while the processor hides the rest for free.
constexpr unsigned multiplyLatency = 2;

bool usesPort(const Instruction &instruction) {
  return instruction.kind == Instruction::Operation ||
         instruction.kind == Instruction::EvenProducts || instruction.kind == Instruction::Shuffle;
}

bool multiplies(const Instruction &instruction) {
  return instruction.kind == Instruction::Operation &&
         info(instruction.op).family == WordOpInfo::Multiply;
}

class Scheduler {
public:
  Scheduler(const std::vector<Instruction> &body)
      : body(body), queued(body.size()), readyAt(body.size(), never), stores(body.size()) {
    for (auto [position, instruction] : llvm::enumerate(body))
      if (instruction.kind == Instruction::Store)
        stores[instruction.operands[0]].push_back(position);
  }

  std::vector<unsigned> run() {
    // Shuffles, and reductions of what is loaded, wait until a butterfly asks for them.
    for (auto [position, instruction] : llvm::enumerate(body))
      if (instruction.leads)
        enqueue(position);
    for (unsigned position = 0; position < body.size(); ++position)
      enqueue(position);

    for (; !waiting.empty(); ++cycle) {
      unsigned issued = 0, multiplied = 0, shuffled = 0, seen = 0;
      for (auto next = waiting.begin(); next != waiting.end() && seen++ < 14 && issued < 3;) {
        const Instruction &instruction = body[*next];
        const bool shuffles = instruction.kind == Instruction::Shuffle;
        if (!isReady(instruction) || (multiplies(instruction) && multiplied == 2) ||
            (shuffles && shuffled == 1)) {
          ++next;
          continue;
        }
        ++issued;
        multiplied += multiplies(instruction);
        shuffled += shuffles;
        place(*next);
        next = waiting.erase(next);
      }
    }
    for (unsigned position = 0; position < body.size(); ++position)
      place(position);
    return std::move(order);
  }

private:
  static constexpr unsigned never = UINT_MAX;

  void enqueue(unsigned position) {
    if (!usesPort(body[position]) || queued[position])
      return;
    queued[position] = true;
    for (unsigned operand : body[position].operands)
      enqueue(operand);
    waiting.push_back(position);
  }

  bool isReady(const Instruction &instruction) const {
    return llvm::all_of(instruction.operands, [&](unsigned operand) {
      return !usesPort(body[operand]) || readyAt[operand] <= cycle;
    });
  }

  /// Loads come just before their first use, and stores just after their value.
  void place(unsigned position) {
    const Instruction &instruction = body[position];
    if (readyAt[position] != never)
      return;
    readyAt[position] = cycle + (multiplies(instruction) ? multiplyLatency : 1);
    for (unsigned operand : instruction.operands)
      place(operand);
    for (unsigned earlier : instruction.after)
      place(earlier);
    order.push_back(position);
    for (unsigned store : stores[position])
      if (usesPort(instruction))
        place(store);
  }

  const std::vector<Instruction> &body;
  /// In the order of priority.
  std::list<unsigned> waiting;
  std::vector<bool> queued;
  unsigned cycle = 0;
  std::vector<unsigned> readyAt;
  /// For each instruction, the stores of its value.
  std::vector<llvm::SmallVector<unsigned, 1>> stores;
  std::vector<unsigned> order;
};

} // namespace

void schedule(Loop &loop, const Cpu &) { loop.select(Scheduler(loop.body).run()); }

} // namespace bfly

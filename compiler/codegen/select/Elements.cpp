// Gives each such constant a lane when it is first used, so that a vector serves neighbouring uses.

#include "codegen/select/Elements.h"

#include "llvm/ADT/Sequence.h"

#include <map>

namespace bfly {
namespace {

/// Whether it is a constant with one word in all its lanes, in each iteration.
bool isElement(const Instruction &instruction) {
  const unsigned lanes = instruction.type.lanes;
  return instruction.kind == Instruction::Constant && lanes > 1 &&
         llvm::all_of(llvm::seq(instruction.words.size()), [&](size_t at) {
           return instruction.words[at] == instruction.words[at - at % lanes];
         });
}

struct Element {
  /// A position in the body.
  unsigned vector = 0;
  uint8_t lane = 0;
};

class Packer {
public:
  explicit Packer(Loop &loop) : loop(loop), body(loop.body) {}

  void run() {
    const unsigned size = body.size();
    for (unsigned position = 0; position < size; ++position)
      if (body[position].row && body[position].row->takesElement)
        packOperand(position);
    if (body.size() == size)
      return;
    // The new vectors go first.
    std::vector<unsigned> order;
    llvm::append_range(order, llvm::seq<unsigned>(size, body.size()));
    llvm::append_range(order, llvm::seq(size));
    loop.select(order);
    loop.prune();
  }

private:
  void packOperand(unsigned position) {
    auto factors = llvm::MutableArrayRef(body[position].operands).take_back(2);
    if (!isElement(body[factors[1]]) && isElement(body[factors[0]]))
      std::swap(factors[0], factors[1]);
    if (!isElement(body[factors[1]]))
      return;
    const Element element = elementOf(factors[1]);
    body[position].operands.back() = element.vector;
    body[position].element = element.lane;
  }

  /// Constants that change from one iteration to the next are packed apart from those that do not.
  Element elementOf(unsigned constant) {
    if (const auto known = elements.find(constant); known != elements.end())
      return known->second;
    const unsigned lanes = body[constant].type.lanes;
    auto [entry, isNew] = next.try_emplace(body[constant].words.size());
    Element &free = entry->second;
    if (isNew || free.lane == lanes) {
      free = {static_cast<unsigned>(body.size()), 0};
      Instruction copy = body[constant];
      body.push_back(std::move(copy));
    }
    for (size_t at = 0; at < body[constant].words.size(); at += lanes)
      body[free.vector].words[at + free.lane] = body[constant].words[at];
    return elements[constant] = {free.vector, free.lane++};
  }

  Loop &loop;
  std::vector<Instruction> &body;
  std::map<unsigned, Element> elements;
  /// By the number of words that a constant has.
  std::map<size_t, Element> next;
};

} // namespace

void packElements(Loop &loop) { Packer(loop).run(); }

} // namespace bfly

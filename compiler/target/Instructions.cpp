// Builds and names the patterns of instructions.

#include "target/Instructions.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly {

Pattern::Pattern(WordOp op) : op(op) {
  const int vectors = info(op).arity - (info(op).family == WordOpInfo::Shift);
  for (int position = 0; position < vectors; ++position)
    children.emplace_back(position);
}

bool Pattern::isJust(WordOp wanted) const {
  return op == wanted && llvm::all_of(llvm::enumerate(children), [](const auto &child) {
           return !child.value().op && child.value().operand == child.index();
         });
}

bool Pattern::shifts() const {
  return op && (info(*op).family == WordOpInfo::Shift ||
                llvm::any_of(children, std::mem_fn(&Pattern::shifts)));
}

std::string Pattern::name() const {
  std::string text;
  for (const Pattern &child : children)
    if (child.op)
      text += child.name() + ".";
  return text + info(*op).name.str();
}

} // namespace bfly

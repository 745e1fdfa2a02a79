#include "report/Report.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/raw_ostream.h"

namespace bfly {

double excessOf(Interval range, int64_t q) {
  return static_cast<double>(range.magnitude()) / static_cast<double>(q);
}

llvm::StringRef toString(Placement::Quality quality) {
  static constexpr llvm::StringLiteral names[] = {"by hand", "irredundant", "optimal"};
  return names[quality];
}

std::string describeIndices(llvm::ArrayRef<unsigned> indices, size_t width) {
  std::string text;
  while (!indices.empty()) {
    size_t run = 1;
    while (run < indices.size() && indices[run] == indices[0] + run)
      ++run;
    std::string part = std::to_string(indices[0]);
    if (run > 1)
      part += "-" + std::to_string(indices[run - 1]);
    if (!text.empty() && text.size() + part.size() > width)
      return text + ", ...";
    text += (text.empty() ? "" : ", ") + part;
    indices = indices.drop_front(run);
  }
  return text;
}

std::string describeInputs(const Kernel &kernel, const Inputs &inputs, llvm::StringRef indent) {
  std::string text;
  llvm::raw_string_ostream os(text);
  for (auto [argument, words] : llvm::zip(kernel.arguments, inputs)) {
    os << indent << argument.name << " = ";
    llvm::interleave(words, os, " ");
    os << "\n";
  }
  return text;
}

std::string countOf(int64_t count, llvm::StringRef noun) {
  return std::to_string(count) + " " + noun.str() + (count == 1 ? "" : "s");
}

} // namespace bfly

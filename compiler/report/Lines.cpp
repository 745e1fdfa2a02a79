// Wraps and aligns text.

#include "report/Lines.h"

#include "report/Report.h"
#include "report/Terms.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;

namespace bfly {

constexpr size_t lineWidth = 100;

static void writeWrapped(llvm::raw_ostream &os, llvm::StringRef text, unsigned column) {
  size_t used = column;
  for (const llvm::StringRef word : llvm::split(text, ' ')) {
    if (used > column && used + 1 + word.size() > lineWidth) {
      (os << "\n").indent(column);
      used = column;
    }
    os << (used > column ? " " : "") << word;
    used += word.size() + (used > column);
  }
  os << "\n";
}

void writeEntry(llvm::raw_ostream &os, llvm::StringRef label, llvm::StringRef text,
                unsigned column) {
  os << "  " << llvm::left_justify(label, column - 3) << " ";
  writeWrapped(os, text, column);
}

void writeVerdict(llvm::raw_ostream &os, const Verdict &verdict) {
  writeWrapped(os, verdict.headline().str() + ". " + verdict.claim(), 0);
  // A command must stay on one line, to be pasted.
  for (const auto &[label, text] : verdict.evidence)
    os << formatv("  {0,-8} {1}\n", label, text);
}

void writeWithTerms(llvm::raw_ostream &os, llvm::StringRef report) {
  os << report << "\nTerms\n";
  for (const auto &[term, meaning] : termsIn(report))
    writeEntry(os, term, meaning, 23);
}

void writeLevels(llvm::raw_ostream &os, llvm::StringRef title, llvm::ArrayRef<LevelColumn> levels,
                 const Program &program) {
  auto writeRow = [&](llvm::StringRef label, auto cellOf) {
    os << "  " << llvm::left_justify(label, std::max<size_t>(title.size(), 18));
    for (const LevelColumn &level : levels)
      os << " " << llvm::right_justify(cellOf(level), 6);
    os << "\n";
  };
  const int64_t q = program.ring.q;
  writeRow(title, [](const LevelColumn &level) { return std::to_string(level.number); });
  writeRow("  excess", [&](const LevelColumn &level) {
    return formatv("{0:F2}", excessOf(level.range, q)).str();
  });
  writeRow("  headroom", [&](const LevelColumn &level) {
    return formatv("{0:F2}", headroomOf(level.range, program.word, q)).str();
  });
  writeRow("  reductions",
           [](const LevelColumn &level) { return std::to_string(level.reductions); });
}

} // namespace bfly

// The parts that the text reports share: the verdict, labelled lines and the table of levels.

#pragma once

#include "report/Verdict.h"

namespace bfly {

/// Writes the label, and then the text from a column on, in lines that fit a terminal.
void writeEntry(llvm::raw_ostream &os, llvm::StringRef label, llvm::StringRef text,
                unsigned column = 11);
void writeVerdict(llvm::raw_ostream &os, const Verdict &verdict);
/// Writes a report, and then the terms that it uses.
void writeWithTerms(llvm::raw_ostream &os, llvm::StringRef report);

struct LevelColumn {
  unsigned number = 0;
  Interval range;
  int64_t reductions = 0;
};

void writeLevels(llvm::raw_ostream &os, llvm::StringRef title, llvm::ArrayRef<LevelColumn> levels,
                 const Program &program);

} // namespace bfly

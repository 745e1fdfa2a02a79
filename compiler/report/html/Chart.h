// One phase as a chart, with a row for each stage: a heat map of its coefficients' excesses, marks
// under those that are reduced, and its whole range against the word's.

#pragma once

#include "report/Report.h"

namespace bfly::html {

struct ChartRow {
  struct Mark {
    unsigned id = 0;
    /// The id of its row in the table of reductions.
    unsigned group = 0;
    std::vector<unsigned> indices;
  };
  std::string stage;
  /// Whether a gap sets it off from the row before.
  bool opens = false;
  Interval range;
  /// For each coefficient. All rows have as many.
  llvm::ArrayRef<Interval> cells;
  int64_t reductions = 0;
  std::vector<Mark> marks = {};
};

/// Rows with an empty range are left out.
void writeChart(llvm::raw_ostream &os, llvm::ArrayRef<ChartRow> rows, WordType word, int64_t q);

/// Makes any bytes safe as text, and within a quoted attribute.
std::string escape(llvm::StringRef text);

} // namespace bfly::html

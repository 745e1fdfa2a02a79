// One phase as a chart, with a row for each stage: a heat map of its coefficients' excesses, marks
// under those that are reduced, and its whole range against the word's.

#pragma once

#include "report/Report.h"

namespace bfly::html {

void writeChart(llvm::raw_ostream &os, const PlacedKernel &placed, const Profile &profile);

/// Makes any bytes safe as text, and within a quoted attribute.
std::string escape(llvm::StringRef text);

} // namespace bfly::html

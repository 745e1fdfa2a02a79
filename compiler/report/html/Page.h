// The report as a web page.

#pragma once

#include "report/CodeReport.h"
#include "report/Report.h"

namespace bfly {

/// One self-contained page, which ends with the program's text.
void writeHtml(llvm::raw_ostream &os, const Report &report, const Sources &sources,
               llvm::StringRef programText);
void writeHtml(llvm::raw_ostream &os, const CodeReport &report, llvm::StringRef programText);

} // namespace bfly

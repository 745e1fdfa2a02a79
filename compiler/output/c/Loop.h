// One loop of a kernel as C.
//
// The arithmetic between two shuffles is the same in every lane, so it is written on single words,
// in a loop over the lanes. That reads like the textbook, and compilers vectorise it quickly.

#pragma once

#include "output/c/Names.h"
#include "output/c/Vectors.h"

namespace bfly {

/// The function that a loop is in.
struct CScope {
  std::string function;
  /// For each buffer, and then the table.
  std::vector<std::string> bases;
  CNames names;
};

void writeCLoop(llvm::raw_ostream &os, const Loop &loop, const Code &code, CScope scope,
                CVectors &vectors);

} // namespace bfly

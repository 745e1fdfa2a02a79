// What `bfly check` found, and its views.

#pragma once

#include "ir/Derivation.h"
#include "ir/Finding.h"
#include "source/Sources.h"

namespace bfly {

struct KernelAudit {
  const Kernel *kernel = nullptr;
  /// False if the program leaves all its reductions to the compiler.
  bool isAudited = false;
  /// Each with the phase that it is about.
  std::vector<std::pair<Finding, const PlacedKernel *>> findings;
};

struct CheckReport {
  const Program &program;
  const Sources &sources;
  /// Whether no list of indices is cut short.
  bool inFull = false;
  std::vector<Derivation> routines;
  std::vector<KernelAudit> kernels;
};

void writeText(llvm::raw_ostream &os, const CheckReport &report);
void writeJson(llvm::raw_ostream &os, const CheckReport &report);

/// Words a finding as a diagnostic.
Diagnostic describe(const Finding &finding, const PlacedKernel &placed, bool inFull);

} // namespace bfly

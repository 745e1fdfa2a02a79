// Views of a program's placements.

#pragma once

#include "ir/Counts.h"
#include "ir/Plan.h"
#include "ir/Transcript.h"
#include "source/Sources.h"

#include <map>

namespace bfly {

/// For each stage of a phase and each coefficient, the hull of what is computed there.
using Profile = std::vector<std::vector<Interval>>;

struct Report {
  const Program &program;
  std::vector<const Plan *> kernels;
  /// One for each kernel.
  std::vector<Counts> counts;
  /// The target's name, or "scalar".
  llvm::StringRef machine;
  bool withWitnesses = false;
  /// For each phase. Only the web page needs them.
  std::map<const PlacedKernel *, Profile> profiles = {};
  /// For each phase, if the report is in Scott's model. They then take the place of its ranges.
  std::map<const PlacedKernel *, Transcript> transcripts = {};

  const Transcript *transcriptOf(const PlacedKernel &placed) const {
    return transcripts.empty() ? nullptr : &transcripts.at(&placed);
  }
};

/// Unless `everyReduction`, like reductions in one place share an entry.
void writeText(llvm::raw_ostream &os, const Report &report, bool everyReduction);
void writeJson(llvm::raw_ostream &os, const Report &report);
// What the views share.

/// The largest magnitude in a range, over q.
double excessOf(Interval range, int64_t q);
llvm::StringRef toString(Placement::Quality quality);
/// The weakest of its phases' claims.
Placement::Quality qualityOf(const Plan &plan);
size_t countReductions(const Plan &plan);

/// Gathers consecutive reductions of one stage by one reducer.
std::vector<ReductionGroup> groupReductions(const PlacedKernel &placed);
/// "#7", "#7-9"
std::string idsOf(const ReductionGroup &group);
/// The hulls before and after.
std::pair<Interval, Interval> rangesOf(const ReductionGroup &group);

struct MethodUse {
  const Routine *routine = nullptr;
  /// How many words it computes in one call.
  int64_t words = 0;
};
/// The routines behind a phase's operations, by kind, and within a kind from the most used on.
std::vector<MethodUse> methodsOf(const PlacedKernel &placed);

/// "a[3][3] in 0..4095 with companions"
std::string describeType(llvm::StringRef name, const Type &type);
std::string describeResults(const Kernel &kernel);
/// Such as ", k = 3", for each parameter that the command line has replaced.
std::string describeDefinitions(const Program &program);
/// "0-15, 64-79", cut short past `width` characters.
std::string describeIndices(llvm::ArrayRef<unsigned> indices, size_t width);
/// "a = 1 2 3", one line for each argument.
std::string describeInputs(const Kernel &kernel, const Inputs &inputs, llvm::StringRef indent);
/// "1 reduction", "2 reductions"
std::string countOf(int64_t count, llvm::StringRef noun);

} // namespace bfly

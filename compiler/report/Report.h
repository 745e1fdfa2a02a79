// Views of a program's placements.

#pragma once

#include "ir/Counts.h"
#include "ir/Plan.h"
#include "ir/Transcript.h"
#include "report/Verdict.h"
#include "source/Sources.h"

#include <map>

namespace bfly {

/// For each stage of a phase and each coefficient, the hull of what is computed there.
using Profile = std::vector<std::vector<Interval>>;

/// A routine that a report names, or that one of those calls.
struct RoutineNote {
  const Routine *routine = nullptr;
  /// For one use. Nothing if it is only called by another.
  std::optional<unsigned> instructions;
};

struct Report {
  const Program &program;
  std::vector<const Plan *> kernels;
  /// One for each kernel.
  std::vector<Counts> counts;
  /// The target's name, or "scalar".
  llvm::StringRef machine;
  bool withWitnesses = false;
  Verdict verdict = {};
  std::vector<RoutineNote> routines = {};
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
/// How much further a range could grow and still fit a word, over q.
double headroomOf(Interval range, WordType word, int64_t q);
llvm::StringRef toString(Placement::Quality quality);
/// The weakest of its phases' claims.
Placement::Quality qualityOf(const Plan &plan);
/// The sums over its phases.
int64_t costOf(const Plan &plan);
int64_t lowerBoundOf(const Plan &plan);
/// "optimal", "within 4% of optimal", or a weaker claim.
std::string describeQuality(const Plan &plan);
/// The contract of a kernel, what is proved of it, and the figures behind its quality.
Entries describeKernel(const Report &report, const Plan &plan);
/// As they are written in the code.
size_t countReductions(const Plan &plan);
/// As they run in one call.
int64_t countRuns(const PlacedKernel &placed, llvm::ArrayRef<const Reduction *> reductions);
int64_t countRuns(const Plan &plan);
/// For each stage.
std::vector<int64_t> countRunsByStage(const PlacedKernel &placed);
/// "528 instructions, with 16 reductions"
std::string describeCall(const Plan &plan, const Counts &counts);
/// Its cost: "3 instructions"
std::string describe(const RoutineNote &note);

/// Gathers consecutive reductions of one stage by one reducer.
std::vector<ReductionGroup> groupReductions(const PlacedKernel &placed);
/// "#7", "#7-9"
std::string idsOf(const ReductionGroup &group);
/// The one that takes the widest range, which stands for the group where there is room for one.
const Reduction &exampleOf(const ReductionGroup &group);
/// "needed: here is an input", or a weaker claim.
llvm::StringRef describeNeed(const Reduction &reduction);
/// "at index 17, " if the reason is about one value.
std::string describePlaceOfFault(const Reduction &reduction);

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

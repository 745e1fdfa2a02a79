// Views of machine code that is proved to keep a program's contracts.

#pragma once

#include "report/Verdict.h"

namespace bfly {

struct CodeReport {
  struct Stage {
    std::string name;
    /// If it is a level of the kernel's one transform.
    std::optional<unsigned> level;
    Interval range;
    /// For each coefficient.
    std::vector<Interval> cells;
  };

  enum class Need {
    Needed,
    /// The contract is proved without it and all the others that are needless.
    Needless,
    /// It is proved without this one, but only if those stay.
    NeedlessAlone,
    Untried,
  };

  struct Reduction {
    unsigned id = 0;
    /// Of the instruction that ends it.
    std::string address;
    std::string instruction;
    unsigned stage = 0;
    std::vector<unsigned> indices;
    unsigned words = 0;
    Interval before;
    Interval after;
    Need need = Need::Needed;
    /// For one that is needed, what goes wrong without it.
    std::string reason;
  };

  struct Function {
    const Kernel *kernel = nullptr;
    /// The input is first, and the output last.
    std::vector<Stage> stages;
    /// By the outputs of real inputs.
    std::optional<Interval> reached;
    std::vector<Reduction> reductions;

    size_t countNeedless() const;
    int64_t countAfter(size_t stage) const;
  };

  const Program &program;
  std::vector<Function> functions;
  Verdict verdict = {};
};

/// Unless `everyReduction`, like reductions in one stage share an entry.
void writeText(llvm::raw_ostream &os, const CodeReport &report, bool everyReduction);
void writeJson(llvm::raw_ostream &os, const CodeReport &report);

/// "needless", or a sentence with the reason why not.
std::string describeNeed(const CodeReport::Reduction &reduction);
/// The output's range as stated, as proved and as reached.
std::string describeOutput(const CodeReport::Function &function);

} // namespace bfly

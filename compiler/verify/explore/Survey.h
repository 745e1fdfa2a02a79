// How the words of some machine code grow, where it reduces them, and whether it must.

#pragma once

#include "verify/spec/Word.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"

#include <optional>
#include <string>
#include <vector>

namespace bfly::verify {

struct Survey {
  /// For each coefficient, the range of what is computed for it, if anything is.
  using Row = std::vector<std::optional<Range>>;

  /// What one instruction finishes at one depth: words that are congruent to earlier ones.
  struct Reduction {
    enum Need {
      Needed,
      /// The contract is proved without it and all the others that are needless.
      Needless,
      /// It is proved without this one, but only if those stay.
      NeedlessAlone,
      /// The code is too large to prove again for each.
      Untried,
    };
    /// The address and the instruction.
    std::string place;
    unsigned depth = 0;
    /// In rising order, without repeats.
    std::vector<unsigned> coefficients;
    unsigned words = 0;
    Range before;
    Range after;
    Need need = Untried;
    /// What stands in the way of a proof without it.
    std::string reason;
  };

  std::string symbol;
  /// By depth. The inputs have depth 0, and a value that is made of two others is one deeper than
  /// the deeper of them. So each level of a transform has one depth.
  std::vector<Row> depths;
  Row output;
  /// By the outputs of real inputs that were found. None where the inputs are tied to each other.
  std::optional<Range> reached;
  /// In the order that they run.
  std::vector<Reduction> reductions;
};

/// For each function that the claims name. They should be proved already.
llvm::Expected<std::vector<Survey>> survey(llvm::ArrayRef<llvm::MemoryBufferRef> files,
                                           llvm::MemoryBufferRef claims);

} // namespace bfly::verify

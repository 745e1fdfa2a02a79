// Runs a program on known counters and addresses and symbolic words, checking every access.

#pragma once

#include "verify/machine/Domain.h"
#include "verify/machine/Program.h"
#include "verify/spec/Contract.h"

namespace bfly::verify {

/// Why a run, or the check of its output, ended without a proof.
struct Obstacle {
  enum Kind {
    /// It happens on every input.
    Fault,
    /// The code is outside what the verifier can judge.
    Unsupported,
    /// It is beyond a limit on time or memory.
    TooLarge,
    /// The arithmetic or the order of accesses may be wrong, and running it might show that.
    Doubt,
  };
  Kind kind = Unsupported;
  std::string reason;
  /// The step to quote after the reason.
  std::optional<uint32_t> step{};
};

struct Run {
  std::optional<Obstacle> obstacle;
  /// The outputs in turn, with a word for each byte of a packed one. Every word is written, unless
  /// there is an obstacle.
  std::vector<Cell> output;
  /// The word that the kernel tests for 0 as it returns, if it does.
  Cell tested;
  uint64_t steps = 0;
};

/// Ample for any transform, and for a schoolbook product of vectors, or of words if n is small.
uint64_t stepBudget(const Contract &contract);

/// Appends each lane of a vector.
void appendCells(std::vector<Cell> &cells, const VectorRef &vector);

/// Is shown each vector that a step of a straight program makes.
using Observer = llvm::function_ref<void(const Step &, const Vector &)>;

/// Runs a program on inputs given word by word. One with branches gets at most `budget` steps.
///
/// With `inPlace`, the first output is the start of that input. Without, the run stands for every
/// such choice too, as it refuses to load a byte of any input after a store to that byte of any
/// output.
Run execute(const Program &program, Values &domain, llvm::ArrayRef<std::vector<Cell>> inputs,
            uint64_t budget, std::optional<unsigned> inPlace = std::nullopt, Observer observe = {});

} // namespace bfly::verify

// A kernel as a tree of steps on whole polynomials, with every factor worked out.
//
// Each value carries a scale: its words are that multiple of what the program means. Butterflies
// and products change it, and it is put right where that costs least: in twiddles that are
// multiplied by anyway, and only failing that by a multiply of its own.

#pragma once

#include "ir/Network.h"
#include "target/Target.h"

namespace bfly {

/// An order that permutes index bits: bit b of an index is bit positions[b] of its address.
using BitPositions = llvm::SmallVector<unsigned, 14>;
/// Bit p of the lane number is bit lanes[p] of the index.
using Lanes = llvm::SmallVector<unsigned, 5>;

/// Moves bit b of `index` to bit positions[b].
unsigned addressOf(unsigned index, llvm::ArrayRef<unsigned> positions);

struct Step {
  enum Kind { Read, Level, Scale, Reduce, Add, Sub, Product, Shuffle };
  Kind kind = Read;
  std::vector<Step> operands;
  unsigned stage = 0;
  llvm::SMLoc loc;
  /// Where its result's words sit in a vector, once that is planned.
  Lanes lanes;

  unsigned buffer = 0;
  BitPositions positions;

  /// The index bit that a level pairs by, or that a shuffle takes into the lanes.
  unsigned bit = 0;
  const Butterfly *butterfly = nullptr;
  /// Whether a level belongs to an inverse transform.
  bool joins = false;
  BitShuffle shuffle;

  /// Tables by index. A scale has one, and a level has one for each node of its butterfly.
  /// A product has one for the terms that stay in the leaf and one for those that wrap around.
  std::vector<std::vector<int64_t>> factors;
  unsigned leafBits = 0;

  RoutineId reducer = 0;
  /// The indices to reduce, or null for all.
  const std::vector<bool> *selected = nullptr;

  /// Small leaves are multiplied one to a lane, in straight-line code. Larger ones would need
  /// too much code, and are multiplied by a loop with neighbouring coefficients in the lanes.
  bool isConvolution() const { return kind == Product && leafBits > 3; }

  /// Makes a step that acts on another, in the same stage and lanes.
  static Step after(Step operand, Kind kind);
};

/// `positions` gives the order of each buffer. Appends the stages that the steps refer to.
Step buildSteps(const Program &program, const Kernel &kernel, int64_t productFactor,
                llvm::ArrayRef<BitPositions> positions, std::vector<Stage> &stages);

} // namespace bfly

// A kernel as steps on whole polynomials. Equal steps are shared, so a vector that every row of a
// matrix multiplies is transformed once.

#pragma once

#include "ir/Network.h"
#include "layout/Lanes.h"
#include "target/Target.h"

namespace bfly {

using StepId = unsigned;

/// How the terms of a sum of products are added up.
enum class Summation {
  /// Each product is reduced to a word by itself.
  InWords,
  /// In double words, with one coefficient of each leaf in a vector.
  InDoubleWords,
  /// In double words, with two neighbouring coefficients of each leaf side by side in a vector.
  InPairs,
};

struct Step {
  enum Kind {
    Read,
    Monomial,
    /// Multiplies by a power of x.
    Shift,
    /// Appends zeros, to go into a longer ring.
    Pad,
    /// Comes back from a longer ring, by dividing by the program's polynomial.
    Fold,
    Level,
    Times,
    Reduce,
    /// Multiplies every word by whatever factor it still owes.
    Rescale,
    Add,
    Sub,
    /// A sum of products.
    Product,
    Inverse,
    /// Multiplies each leaf by the constant of its modulus, as a cache holds it.
    Wrap,
    /// Arranges a factor as products in pairs take it, once for all those that share it.
    Arrange,
    Shuffle,
    Write,
  };
  /// One product in a sum of them. These are positions among the step's operands.
  struct Factors {
    unsigned left;
    unsigned right;
    std::optional<unsigned> cache;
    /// Whether the right factor is the result of an Arrange.
    bool isArranged = false;
  };

  Kind kind = Read;
  llvm::SmallVector<StepId, 2> operands;
  unsigned stage = 0;
  llvm::SMLoc loc;
  /// How many values its result has.
  unsigned length = 0;
  /// Where they sit in a vector, once that is planned.
  Lanes lanes;
  /// As `Pass::rounds`.
  unsigned rounds = 1;

  /// What it reads or writes: the buffer, the first word, and the index in each word from there.
  unsigned buffer = 0;
  unsigned offset = 0;
  const Order *words = nullptr;

  /// For a step of a transform.
  const TransformStep *inTransform = nullptr;
  bool forward = true;
  bool keepsTwiddles = false;
  /// For Times, Monomial and Shift, as in a `RingExpr`.
  int64_t factor = 0;
  unsigned power = 0;
  /// For Reduce.
  RoutineId reducer = 0;
  /// For Shuffle: which one, and if it takes two vectors, the stride that enters the lanes.
  const BitShuffle *shuffle = nullptr;
  unsigned entering = 0;

  /// For a step on leaves: their degree, and the c in the modulus x^degree - c of each. The
  /// coefficients of a ring that is no binomial have none.
  unsigned degree = 1;
  std::vector<int64_t> constants;
  std::vector<Factors> products;
  /// For Product, Arrange and Inverse, and for a Read of a cache that one of them uses.
  Summation summation = Summation::InWords;

  /// Small leaves are multiplied one to a lane, in straight-line code. Larger ones would need
  /// too much code, and are multiplied by a loop with neighbouring coefficients in the lanes.
  bool isConvolution() const { return kind == Product && degree > maxStraightDegree; }
  static constexpr unsigned maxStraightDegree = 12;
};

/// The ring that values of some length are in: the program's own, or a padded one.
inline Ring ringOfLength(const Ring &own, unsigned length) {
  return length == own.n ? own : Ring{RingKind::Cyclic, own.q, length};
}

/// Operands come before their users.
using Steps = std::vector<Step>;

/// Computes the first `results` polynomials of the outputs.
/// `words` has, for each output and each argument, the index in each word of a polynomial.
/// Appends the stages that the steps refer to.
Steps buildSteps(const Program &program, const Kernel &kernel, size_t results,
                 llvm::ArrayRef<Order> words, Summation summation, std::vector<Stage> &stages);

/// As `StepOptions::keepsTwiddles`.
void keepTwiddles(Steps &steps);

/// Gives an Arrange step to each factor that several products in pairs take. With `inRounds`, the
/// products of later rounds may take any.
Steps shareFactors(const Steps &steps, bool inRounds);

} // namespace bfly

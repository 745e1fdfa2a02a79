// Lays a kernel out on a target: which word sits in which lane, and when.

#pragma once

#include "ir/Network.h"
#include "layout/Shuffles.h"

namespace bfly {

/// How passes are cut and rolled up. The default makes one pass with no loop.
struct Blocking {
  /// In vectors: the most that a block may span, and the fewest to work on together.
  unsigned widest = UINT_MAX;
  unsigned least = UINT_MAX;
  /// A pass of at most this many operations is not rolled up.
  size_t unrolled = SIZE_MAX;
};

struct LayoutOptions {
  Blocking blocking;
  /// The least degree that Karatsuba's method halves.
  unsigned karatsubaFrom = UINT_MAX;
  /// The factor that each Mul node will leave, which the layout cancels.
  int64_t productFactor = 1;
  /// How many vectors of norms share one inversion.
  unsigned normsTogether = 1;
};

/// The choices that change the steps themselves.
struct StepOptions {
  Summation summation = Summation::InWords;
  /// Whether even a small array of results is computed in rounds.
  bool inRounds = false;
  /// Whether all the butterflies of a block have one twiddle, as written. Only the last level of an
  /// inverse then takes in other factors.
  bool keepsTwiddles = false;
};

/// A kernel with its lanes and shuffles planned, which every layout of it shares.
class LanePlan {
public:
  /// `orders` chooses the private orders, so that kernels and targets can agree on them.
  LanePlan(const Program &program, const Kernel &kernel, ShufflePlanner &shuffles,
           ShufflePlanner &orders, StepOptions options);
  LanePlan(const LanePlan &) = delete;

  Network layOut(const LayoutOptions &options) const;
  /// One line for each step.
  void print(llvm::raw_ostream &os) const;

  const Kernel &kernel;

private:
  const Program &program;
  /// The buffers, orders and stages, without any node.
  Network frame;
  /// For each output and each argument: the index in each word of a polynomial, and its scale.
  std::vector<Order> words;
  std::vector<std::optional<int64_t>> scales;
  Steps steps;
};

} // namespace bfly

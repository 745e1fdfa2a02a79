// The choices that are searched within one phase, and their spelling in a strategy.

#pragma once

#include "layout/Layout.h"
#include "plan/Moduli.h"

namespace bfly {

/// The defaults make one straight pass, with the butterflies as they are written.
struct Choices {
  static constexpr auto inDoubleWords = static_cast<unsigned>(Summation::InDoubleWords);
  static constexpr auto inPairs = static_cast<unsigned>(Summation::InPairs);
  /// Beyond so many norms, the shared chain is a small part of the work, and the code only grows.
  static constexpr unsigned mostNormsTogether = 32;

  /// In vectors, as `Blocking` has them. A block of 0 makes one straight pass of the whole kernel.
  unsigned block = 0;
  unsigned batch = 0;
  /// 1 to leave short passes straight, rather than roll them into loops.
  unsigned unroll = 0;
  /// 1 to run the same code once for each polynomial of an array, even of a small one.
  unsigned rounds = 0;
  /// 1 to give the forward transforms, or the inverses, the other direction's butterflies.
  unsigned twistForward = 0;
  unsigned twistInverse = 0;
  /// The least degree that Karatsuba's method halves, or 0 for none.
  unsigned karatsuba = 0;
  /// A `Summation`: 1 to add products up in double words, and 2 to keep their factors in pairs too.
  unsigned doubles = 0;
  /// How many vectors of norms share one inversion, or 0 for no sharing.
  unsigned invertTogether = 0;
  /// 1 to reduce every value. That is slow, and the last resort when other code is not proved.
  unsigned plain = 0;

  LayoutOptions layoutOptions() const;

  friend auto operator<=>(const Choices &, const Choices &) = default;
};

/// Where the search starts.
Choices firstChoices(const Target &target, bool forSize);
/// Whether the transform of an expression may get the other direction's butterflies. A program that
/// chooses its methods has chosen its butterflies too.
bool mayTwist(const RingExpr &expr, const Kernel &kernel, const Program &program);

/// The choices, less whatever the target or the program's routines cannot do. So one strategy can
/// serve all the targets of a dispatching build.
Choices feasible(Choices choices, const Kernel &kernel, Modulus &modulus, const Target &target);

/// The kernel with the butterflies that the choices ask for. With `plain` it also takes every
/// residue.
Kernel adapt(Kernel kernel, const Choices &choices, Modulus &modulus);

/// "block=16,batch=8,unroll=1", leaving out what is 0.
std::string toString(const Choices &choices);
/// Returns nothing unless the text has that form.
std::optional<Choices> parseChoices(llvm::StringRef text);

} // namespace bfly

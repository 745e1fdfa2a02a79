// The choices that are searched within one phase, and their spelling in a strategy.

#pragma once

#include "layout/Layout.h"
#include "plan/Moduli.h"

namespace bfly {

struct Tactic {
  /// In vectors, as `Blocking` has them. A block of 0 makes one straight pass of the whole kernel.
  unsigned block = 0;
  unsigned batch = 0;
  /// 1 to leave small waves straight, rather than roll them into loops.
  unsigned unroll = 0;
  /// 1 to give the forward transforms, or the inverses, the other direction's butterflies.
  unsigned twistForward = 0;
  unsigned twistInverse = 0;
  /// The least degree that Karatsuba's method halves, or 0 for none.
  unsigned karatsuba = 0;
  /// 1 to reduce every value. That is slow, and the last resort when other code is not proved.
  unsigned plain = 0;

  LayoutOptions layoutOptions() const;

  friend auto operator<=>(const Tactic &, const Tactic &) = default;
};

/// One of a tactic's fields, and another value that is worth trying for it.
struct Knob {
  unsigned Tactic::*field;
  unsigned value;
};

/// Where the search starts. Without a target, this makes one pass with no loop.
Tactic firstTactic(const Target *target, bool forSize);
/// The choices that can change a kernel's code, from the most promising on.
std::vector<Knob> knobsFor(const Kernel &kernel, const Program &program, const Target &target,
                           bool forSize);

/// The kernel with the butterflies that the tactic asks for. A plain one also takes every residue.
Kernel adapt(Kernel kernel, const Tactic &tactic, Modulus &modulus);

/// "block=16,batch=8,unroll=1", leaving out what is 0.
std::string toString(const Tactic &tactic);
/// Returns nothing unless the text has that form.
std::optional<Tactic> parseTactic(llvm::StringRef text);

} // namespace bfly

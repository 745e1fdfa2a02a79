// What an audit says of one reduction that a program places by hand, or ought to.

#pragma once

#include "ir/Placement.h"

namespace bfly {

struct Finding {
  enum Kind { Missing, Needless, Right };
  Kind kind = Right;
  llvm::SMLoc loc;
  unsigned stage = 0;
  /// The one that is written, or for a missing reduction, those that mend it, in order.
  Chain reducers;
  /// The written reducer whose input limit is passed, if that is why a reduction is missing.
  std::optional<RoutineId> limit;
  /// The indices that lack the reduction, that do not need it, or that rightly have it.
  std::vector<unsigned> indices;
  /// How many the program reduces here.
  size_t written = 0;
  /// Why the first index needs it.
  std::string reason;
  /// An input that fails for want of it, even with every other missing reduction put in.
  std::optional<Inputs> witness;
};

} // namespace bfly

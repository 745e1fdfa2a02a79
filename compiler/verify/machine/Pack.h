// Turns a trace into a program. The words that one instruction made are one vector again, since a
// proof of a vector costs little more than that of a word.

#pragma once

#include "verify/machine/Graph.h"
#include "verify/machine/Program.h"
#include "verify/spec/Contract.h"

namespace bfly::verify {

struct Packed {
  /// It has no branch. It loads all the inputs first, and stores the output last.
  Program program;
  /// Where it holds each node that the result depends on, other than constants.
  std::vector<std::optional<Origin>> places;
};

Packed pack(const Trace &trace, const Contract &contract);

} // namespace bfly::verify

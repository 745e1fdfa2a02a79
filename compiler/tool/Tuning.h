// The file in which `bfly tune` saves its choices. It can make code slower, but never wrong: what
// it chooses is proved like any other code.

#pragma once

#include "ir/Program.h"

#include <map>

namespace bfly {

/// How to build one kernel. The defaults leave it to the cost model.
struct TunedChoice {
  std::string strategy;
  uint64_t seed = 0;
};

struct Tuning {
  /// The version of bfly that made it.
  std::string compiler;
  std::string module;
  std::string fingerprint;
  /// The options that it was made with.
  std::string target;
  std::string cpu;
  std::string goal;
  /// Which of a dispatching build's targets was timed. Otherwise the same as `target`.
  std::string variant;
  std::map<std::string, TunedChoice> kernels;
};

/// A hash of the word, the ring, and each kernel's name, types and function. It is the same in
/// every version of bfly.
std::string fingerprintOf(const Program &program);

std::string toJson(const Tuning &tuning);

/// Fails unless the text is a whole tuning file, made for this very program.
llvm::Expected<Tuning> parseTuning(llvm::StringRef path, llvm::StringRef text,
                                   const Program &program);

} // namespace bfly

// The options of every command that reads a program, as the command line gives them.

#pragma once

#include "tool/Session.h"

#include <optional>
#include <vector>

namespace bfly {

/// What every command that reads a program takes.
struct ProgramOptions {
  std::string file;
  /// Each is NAME=EXPR, for a parameter.
  std::vector<std::string> definitions;
  std::optional<std::string> target;
  std::optional<std::string> cpu;
  std::optional<std::string> goal;
  /// Each is for one kernel, as in KERNEL:TEXT, or else for all.
  std::vector<std::string> strategies;
  std::optional<std::string> tuning;
  /// The kernels to work on, if not all.
  std::vector<std::string> kernels;
  std::optional<unsigned> search;
  bool skipVerification = false;
};

} // namespace bfly

// The commands, each with its options as the command line gives them.

#pragma once

#include "tool/Session.h"

#include <optional>
#include <vector>

namespace bfly {

/// What every command that reads a program takes.
struct ProgramOptions {
  std::string file;
  std::string target = "avx2";
  std::optional<std::string> cpu;
  std::string goal = "speed";
  /// Each is for one kernel, as in KERNEL:TEXT, or else for all.
  std::vector<std::string> strategies;
  bool skipVerification = false;
};

struct NewOptions {
  std::string q;
  std::string n;
  std::string name = "ring";
  std::string ring = "negacyclic";
  std::string order = "standard";
  std::optional<unsigned> word;
  std::optional<std::string> levels;
  std::optional<std::string> root;
  std::optional<std::string> input;
  std::optional<std::string> secondInput;
  std::optional<std::string> output;
  std::optional<std::string> nttInput;
  std::optional<std::string> nttOutput;
};

struct CompileOptions : ProgramOptions {
  std::vector<std::string> outputs;
  std::optional<unsigned> omittedReduction;
  bool assertBounds = false;
  /// A stage to print, in place of any output.
  std::optional<std::string> stage;
};

struct ReportOptions : ProgramOptions {
  std::string format = "text";
  std::string output = "-";
  std::optional<std::string> kernel;
  bool everyReduction = false;
  bool witnesses = false;
  bool perCoefficient = false;
};

struct RunOptions : ProgramOptions {
  std::string kernel;
  std::vector<std::string> inputs;
};

llvm::Error newCommand(const NewOptions &options);
llvm::Error compileCommand(Session &session, const CompileOptions &options);
llvm::Error reportCommand(Session &session, const ReportOptions &options);
llvm::Error runCommand(Session &session, const RunOptions &options);
llvm::Error benchCommand(Session &session, const ProgramOptions &options);
llvm::Error checkCommand(Session &session, const ProgramOptions &options);
llvm::Error verifyCommand(Session &session, const std::string &file);

} // namespace bfly

// The commands, each with its options as the command line gives them.

#pragma once

#include "tool/Options.h"

namespace bfly {

/// What `new`, `primes` and `inspect` share.
struct RingOptions {
  std::string n;
  std::string ring = "negacyclic";
  std::optional<unsigned> word;
};

struct NewOptions : RingOptions {
  std::string q;
  std::string name = "ring";
  std::string order = "standard";
  std::optional<std::string> levels;
  std::optional<std::string> root;
  std::optional<std::string> input;
  std::optional<std::string> secondInput;
  std::optional<std::string> output;
  std::optional<std::string> nttInput;
  std::optional<std::string> nttOutput;
};

struct PrimesOptions : RingOptions {
  std::optional<std::string> range;
  std::optional<unsigned> maxLeaf;
  unsigned count = 50;
};

struct InspectOptions : RingOptions {
  std::vector<std::string> code;
  std::string symbol;
  std::string q;
  std::string input;
  std::optional<std::string> call;
};

struct CompileOptions : ProgramOptions {
  std::vector<std::string> outputs;
  std::optional<std::string> triple;
  std::string visibility = "default";
  bool wipe = false;
  std::optional<std::string> selfTest;
  /// Where to write a rule for Make, with the files that the outputs depend on.
  std::optional<std::string> depfile;
  std::optional<unsigned> omittedReduction;
  bool assertBounds = false;
  /// One of the compiler's own forms, to print in place of any output.
  std::optional<std::string> form;
};

struct ReportOptions : ProgramOptions {
  std::string format = "text";
  std::string model = "exact";
  std::string output = "-";
  bool everyReduction = false;
  bool witnesses = false;
  bool perCoefficient = false;
  /// Machine code to report on, in place of bfly's own.
  std::vector<std::string> code;
};

struct CheckOptions : ProgramOptions {
  std::string format = "text";
  /// Cuts no list short.
  bool all = false;
};

struct RunOptions : ProgramOptions {
  std::vector<std::string> inputs;
};

struct BenchOptions : ProgramOptions {
  bool methods = false;
};

struct TuneOptions : ProgramOptions {
  std::optional<std::string> output;
  unsigned candidates = 6;
  unsigned schedules = 8;
};

/// Its program is the one to verify against, if there is one.
struct VerifyOptions : ProgramOptions {
  std::vector<std::string> code;
  bool wipe = false;
};

llvm::Error newCommand(Session &session, const NewOptions &options);
llvm::Error primesCommand(Session &session, const PrimesOptions &options);
llvm::Error compileCommand(Session &session, const CompileOptions &options);
llvm::Error reportCommand(Session &session, const ReportOptions &options);
/// For `report --code`.
llvm::Error reportCodeCommand(Session &session, const ReportOptions &options);
llvm::Error inspectCommand(Session &session, const InspectOptions &options);
llvm::Error runCommand(Session &session, const RunOptions &options);
llvm::Error benchCommand(Session &session, const BenchOptions &options);
llvm::Error tuneCommand(Session &session, const TuneOptions &options);
llvm::Error checkCommand(Session &session, const CheckOptions &options);
llvm::Error verifyCommand(Session &session, const VerifyOptions &options);

} // namespace bfly

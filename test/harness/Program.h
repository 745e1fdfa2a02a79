// A butterfly program in a scratch folder, and the compiler's commands on it.

#ifndef BFLY_TEST_HARNESS_PROGRAM_H
#define BFLY_TEST_HARNESS_PROGRAM_H

#include "harness/Library.h"
#include "harness/Parameters.h"
#include "harness/Report.h"

namespace harness {

/// A command line for the compiler under test: the one that the environment variable BFLY names,
/// or else the one built with these tests.
Command bfly(const Command &arguments);

class Program {
public:
  /// The program that `bfly new` writes.
  explicit Program(const Parameters &parameters);
  /// A program that claims to meet the same contracts.
  Program(const Parameters &parameters, const std::string &text);

  const Parameters &parameters() const { return set; }
  std::string file(const std::string &name) const { return folder / name; }

  /// Runs `bfly compile` once, for all the named files.
  void compile(const std::vector<std::string> &outputs, const Command &flags = {}) const;
  Report report(const Command &flags = {}) const;

  /// These come from the parameters. The compiler has a say only in a private order, and that
  /// must be one permutation for all four kernels.
  std::vector<Contract> contracts() const;

  /// Compiles, loads, and holds each kernel to its contract on extreme and random inputs.
  std::string findFault() const;

private:
  Parameters set;
  Scratch folder;
};

} // namespace harness

#endif

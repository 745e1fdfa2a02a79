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
  /// The program that `bfly new` writes, held to what its options promise. `flags`, such as a
  /// target, go to every command.
  explicit Program(const Parameters &parameters, Command flags = {});
  /// Any program, held to what its text says.
  explicit Program(const std::string &text, Command flags = {});

  std::string file(const std::string &name) const { return folder / name; }

  /// Runs `bfly compile` once, for all the named files.
  void compile(const std::vector<std::string> &outputs, const Command &more = {}) const;
  Report report(const Command &more = {}) const;

  /// The compiler has a say only in a private order, and that must be one permutation for all the
  /// types of a basis.
  const std::vector<Contract> &contracts() const;
  const Contract &contract(const std::string &kernel) const;

  /// Compiles, loads, and holds each kernel to its contract on extreme and random inputs. For the
  /// scalar target, it is the C that runs.
  std::string findFault() const;

private:
  /// The inputs are numbered first.
  Values privateOrder(const Contract &contract, size_t array) const;

  Command flags;
  Scratch folder;
  mutable std::vector<Contract> promised;
};

} // namespace harness

#endif

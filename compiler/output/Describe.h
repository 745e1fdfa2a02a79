// A build and its contracts in words, for the comments of generated files.

#pragma once

#include "output/Build.h"

#include <map>

namespace bfly {

class Description {
public:
  explicit Description(const Build &build);

  /// The version, the command and the parameters.
  std::string origin() const;
  /// Without `withCall`, it leaves out what only the C signature asks for.
  std::string contract(const Plan &plan, bool withCall = true) const;
  /// Its declaration in C, without the semicolon.
  std::string prototype(const Kernel &kernel) const;
  /// Of each argument of that function.
  static std::vector<std::string> parameterNames(const Kernel &kernel);
  /// The origin, and then each prototype with its contract.
  std::string banner() const;

  /// The tables that the contracts name, and that the header defines.
  struct Table {
    std::string name;
    std::string meaning;
    std::vector<int64_t> entries;
  };
  std::vector<Table> tables;

private:
  void addTable(const std::string &stem, llvm::StringRef meaning, std::vector<int64_t> entries);
  void addTables(const Type &type, const Order &order);
  std::string array(const Plan &plan, unsigned buffer) const;
  std::string leaves(Basis basis) const;

  const Build &build;
  const Program &program;
  /// Indices into `tables`.
  std::map<Order, size_t> orderTables;
  std::map<Basis, size_t> exponentTables;
};

/// Starts each line of the text with the marker.
std::string lineComment(llvm::StringRef marker, llvm::StringRef text);
/// A comment for C, which nothing in the text can end.
std::string blockComment(llvm::StringRef text);

} // namespace bfly

// The tables of a scalar C file, which all its kernels share.
//
// A loop's constants are found in a table if they are there already: in order or backwards, and as
// they are or negated. So an inverse transform mostly reads the twiddles of the forward one.

#pragma once

#include "output/scalar/Helpers.h"

namespace bfly {

class SharedTables {
public:
  SharedTables(CNames &globals, const Helpers &helpers) : globals(globals), helpers(helpers) {}

  /// Word k of a run is table[first + k step], or its negative.
  struct Run {
    std::string table;
    int64_t first = 0;
    int64_t step = 1;
    bool isNegated = false;
  };
  /// Words that no table has go at the end of the one with the given name.
  Run find(llvm::ArrayRef<Word> words, const std::string &name);

  std::string definitions() const;

private:
  struct Table {
    std::string wanted;
    std::string name;
    std::vector<Word> words;
  };

  CNames &globals;
  const Helpers &helpers;
  std::vector<Table> tables;
};

} // namespace bfly

// Identifiers for generated C. The program chooses some, and the rest must stay clear of those.

#pragma once

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

namespace bfly {

/// Hands out identifiers that no other in the scope has.
class CNames {
public:
  void reserve(llvm::StringRef name) { taken.insert(name); }

  std::string fresh(std::string wanted) {
    std::replace_if(wanted.begin(), wanted.end(), [](char c) { return !llvm::isAlnum(c); }, '_');
    std::string name = wanted;
    while (!taken.insert(name).second)
      name = wanted + "_" + std::to_string(++repeats[wanted] + 1);
    return name;
  }

  /// A prefix that no name so far starts with.
  std::string freshPrefix(std::string prefix) const {
    while (
        llvm::any_of(taken.keys(), [&](llvm::StringRef name) { return name.starts_with(prefix); }))
      prefix.insert(0, "v");
    return prefix;
  }

private:
  llvm::StringSet<> taken;
  llvm::StringMap<unsigned> repeats;
};

} // namespace bfly

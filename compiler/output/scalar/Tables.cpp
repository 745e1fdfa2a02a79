// Searches the tables for a run of words, and prints them.

#include "output/scalar/Tables.h"

#include "llvm/Support/FormatVariadic.h"

namespace bfly {

SharedTables::Run SharedTables::find(llvm::ArrayRef<Word> words, const std::string &name) {
  const WordType word = helpers.word;
  // The least word has no negative.
  const bool mayNegate = !llvm::is_contained(words, word.modulus() / 2);
  for (const bool isNegated : {false, mayNegate})
    for (const int64_t step : {1, -1}) {
      std::vector<Word> wanted = words;
      if (step < 0)
        std::reverse(wanted.begin(), wanted.end());
      for (Word &each : wanted)
        each = isNegated ? word.read(-int64_t{each}, 0) : each;
      for (const Table &table : tables)
        if (const auto found = std::ranges::search(table.words, wanted); !found.empty())
          return {table.name, (step < 0 ? found.end() - 1 : found.begin()) - table.words.begin(),
                  step, isNegated};
    }

  auto table = llvm::find_if(tables, [&](const Table &each) { return each.wanted == name; });
  if (table == tables.end())
    table = tables.insert(table, {name, globals.fresh(name), {}});
  llvm::append_range(table->words, words);
  return {table->name, std::ssize(table->words) - std::ssize(words)};
}

std::string SharedTables::definitions() const {
  const size_t perLine = 192 / helpers.word.bits;
  std::string text;
  for (const Table &table : tables) {
    text += llvm::formatv("static const {0} {1}[{2}] = {{", helpers.type, table.name,
                          table.words.size());
    for (auto [position, word] : llvm::enumerate(table.words))
      text += (position % perLine == 0 ? "\n    " : " ") + helpers.literal(word) + ",";
    text += "\n};\n\n";
  }
  return text;
}

} // namespace bfly

// Pads each cell to the width of its column.

#include "tool/Table.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace bfly {

std::string toString(const Table &table) {
  std::vector<std::string> lines(table.size());
  for (size_t column = 0; column < table[0].size(); ++column) {
    size_t width = 0;
    for (const auto &row : table)
      width = std::max(width, row[column].size());
    const bool numeric = llvm::all_of(llvm::drop_begin(table), [&](const auto &row) {
      return row[column].find_first_not_of("0123456789.-") == std::string::npos;
    });
    for (auto [row, line] : llvm::zip(table, lines)) {
      const std::string padding(width - row[column].size(), ' ');
      line += (numeric ? padding + row[column] : row[column] + padding) + "  ";
    }
  }
  std::string text;
  for (llvm::StringRef line : lines)
    text += line.rtrim().str() + "\n";
  return text;
}

} // namespace bfly

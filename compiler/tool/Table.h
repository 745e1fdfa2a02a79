// Text in columns that are as wide as their cells.

#pragma once

#include <string>
#include <vector>

namespace bfly {

/// The first row has the headings. A column of numbers is set to the right.
using Table = std::vector<std::vector<std::string>>;

std::string toString(const Table &table);

} // namespace bfly

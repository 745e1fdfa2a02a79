// Scott's view of a kernel: for each value, the whole number E with value < E q.

#pragma once

#include <cstdint>
#include <vector>

namespace bfly {

struct Transcript {
  /// The greatest in each stage of the network, or 0 if the stage computes nothing.
  std::vector<int64_t> excesses;
  int64_t peak = 0;
  /// The least width of a signed integer that holds every value.
  unsigned bits = 0;
  /// That width, rounded up to a machine's: 16, 32, 64 or 128.
  unsigned wordLength = 0;
};

} // namespace bfly

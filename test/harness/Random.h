#ifndef BFLY_TEST_HARNESS_RANDOM_H
#define BFLY_TEST_HARNESS_RANDOM_H

#include <random>

namespace harness {

/// The same draws from a seed everywhere, which the standard distributions do not promise.
class Random {
public:
  explicit Random(uint64_t seed) : engine(seed) {}

  /// Both ends are included.
  int between(int lo, int hi) { return lo + int(engine() % (hi - lo + 1)); }
  bool oneIn(int count) { return between(1, count) == 1; }
  template <typename List> auto pick(const List &list) { return list[between(0, list.size() - 1)]; }

private:
  std::mt19937_64 engine;
};

} // namespace harness

#endif

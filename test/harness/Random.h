#ifndef BFLY_TEST_HARNESS_RANDOM_H
#define BFLY_TEST_HARNESS_RANDOM_H

#include <random>

namespace harness {

/// The same draws from a seed everywhere, which the standard distributions do not promise.
class Random {
public:
  explicit Random(uint64_t seed) : engine(seed) {}

  /// Both ends are included.
  int64_t between(int64_t lo, int64_t hi) { return lo + int64_t(engine() % (hi - lo + 1)); }
  bool oneIn(int count) { return between(1, count) == 1; }
  template <typename List> auto pick(const List &list) { return list[between(0, list.size() - 1)]; }
  template <typename Item> Item pick(std::initializer_list<Item> list) {
    return pick(std::vector(list));
  }
  template <typename List> void shuffle(List &list) {
    for (size_t i = list.size() - 1; i > 0; --i)
      std::swap(list[i], list[between(0, i)]);
  }

private:
  std::mt19937_64 engine;
};

} // namespace harness

#endif

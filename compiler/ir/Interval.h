// Closed intervals of true integers. Whether one fits a word is a separate question.

#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

namespace bfly {

struct Interval {
  int64_t lo = 0;
  int64_t hi = 0;

  /// The identity of `hull`.
  static constexpr Interval none() { return {INT64_MAX, INT64_MIN}; }

  constexpr bool empty() const { return lo > hi; }
  constexpr int64_t size() const { return hi - lo + 1; }
  constexpr int64_t magnitude() const { return std::max(-lo, hi); }
  constexpr bool contains(int64_t x) const { return lo <= x && x <= hi; }
  constexpr bool contains(Interval other) const { return lo <= other.lo && other.hi <= hi; }

  friend constexpr auto operator<=>(Interval, Interval) = default;
};

constexpr Interval hull(Interval a, Interval b) {
  return {std::min(a.lo, b.lo), std::max(a.hi, b.hi)};
}

constexpr Interval intersect(Interval a, Interval b) {
  return {std::max(a.lo, b.lo), std::min(a.hi, b.hi)};
}

constexpr Interval operator+(Interval a, Interval b) { return {a.lo + b.lo, a.hi + b.hi}; }
constexpr Interval operator-(Interval a, Interval b) { return {a.lo - b.hi, a.hi - b.lo}; }

inline std::string toString(Interval range) {
  return std::to_string(range.lo) + ".." + std::to_string(range.hi);
}

} // namespace bfly

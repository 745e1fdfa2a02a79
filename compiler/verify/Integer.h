// A 64-bit integer that reports overflow.

#pragma once

#include <compare>
#include <cstdint>
#include <numeric>

namespace bfly::verify {

class Integer {
public:
  /// Set by any result that does not fit, which then becomes 1. Whoever computes with these clears
  /// it first, and discards everything if it is set at the end.
  static inline thread_local bool overflowed = false;

  Integer(int64_t value = 0) : value(value) {}
  int64_t get() const { return value; }

  friend Integer operator+(Integer x, Integer y) { return checked(Wide{x.value} + y.value); }
  friend Integer operator-(Integer x, Integer y) { return checked(Wide{x.value} - y.value); }
  friend Integer operator*(Integer x, Integer y) { return checked(Wide{x.value} * y.value); }
  friend Integer operator-(Integer x) { return -x.value; }
  friend Integer abs(Integer x) { return x < 0 ? -x : x; }
  friend Integer gcd(Integer x, Integer y) { return std::gcd(x.value, y.value); }

  friend Integer floorDiv(Integer x, Integer y) {
    const int64_t rest = x.value % y.value;
    return x.value / y.value - (rest != 0 && (rest < 0) != (y.value < 0) ? 1 : 0);
  }
  friend Integer ceilDiv(Integer x, Integer y) { return -floorDiv(-x, y); }

  friend auto operator<=>(const Integer &, const Integer &) = default;

private:
  using Wide = __int128;

  /// The limits are symmetric, so negation and division cannot overflow.
  static Integer checked(Wide result) {
    if (result >= -INT64_MAX && result <= INT64_MAX)
      return static_cast<int64_t>(result);
    overflowed = true;
    return 1;
  }

  int64_t value;
};

} // namespace bfly::verify

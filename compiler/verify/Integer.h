// A 128-bit integer that reports overflow.

#pragma once

#include <compare>
#include <cstdint>
#include <utility>

namespace bfly::verify {

class Integer {
public:
  /// Set by any result that does not fit, which then becomes 1. Whoever computes with these clears
  /// it first, and discards everything if it is set at the end.
  static inline thread_local bool overflowed = false;

  Integer(int64_t value = 0) : value(value) {}
  int64_t get() const { return isShort() ? int64_t(value) : int64_t(overflow().value); }

  friend Integer operator+(Integer x, Integer y) { return checked(x.value + y.value); }
  friend Integer operator-(Integer x, Integer y) { return checked(x.value - y.value); }
  friend Integer operator*(Integer x, Integer y) {
    if (x.isShort() && y.isShort())
      return checked(Wide{int64_t(x.value)} * int64_t(y.value));
    Wide product = 0;
    return __builtin_mul_overflow(x.value, y.value, &product) ? overflow() : checked(product);
  }
  friend Integer operator-(Integer x) { return checked(-x.value); }
  friend Integer abs(Integer x) { return x < 0 ? -x : x; }

  friend Integer floorDiv(Integer x, Integer y) {
    const Wide quotient =
        x.isShort() && y.isShort() ? int64_t(x.value) / int64_t(y.value) : x.value / y.value;
    return checked(quotient - (quotient * y.value != x.value && (x < 0) != (y < 0) ? 1 : 0));
  }
  friend Integer ceilDiv(Integer x, Integer y) { return -floorDiv(-x, y); }
  /// From 0 to y - 1, for a positive y.
  friend Integer mod(Integer x, Integer y) {
    if ((y.value & (y.value - 1)) == 0)
      return checked(x.value & (y.value - 1));
    return checked(x.value - floorDiv(x, y).value * y.value);
  }
  friend Integer gcd(Integer x, Integer y) {
    for (x = abs(x), y = abs(y); y != 0;)
      x = std::exchange(y, mod(x, y));
    return x;
  }

  friend auto operator<=>(const Integer &, const Integer &) = default;

private:
  using Wide = __int128;

  bool isShort() const { return value >= -INT64_MAX && value <= INT64_MAX; }
  static Integer overflow() {
    overflowed = true;
    return 1;
  }
  /// The limits are symmetric and leave a bit spare, so that only a product can wrap.
  static Integer checked(Wide result) {
    constexpr Wide limit = Wide{1} << 126;
    if (result <= -limit || result >= limit)
      return overflow();
    Integer integer;
    integer.value = result;
    return integer;
  }

  Wide value;
};

} // namespace bfly::verify

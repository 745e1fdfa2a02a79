// Powers, inverses, orders and roots, by the textbook methods.

#include "ir/Modular.h"

#include <algorithm>
#include <numeric>

namespace bfly {

int64_t powMod(int64_t base, uint64_t exponent, int64_t q) {
  int64_t result = 1 % q;
  for (base = modulo(base, q); exponent != 0; exponent >>= 1, base = base * base % q)
    if (exponent & 1)
      result = result * base % q;
  return result;
}

int64_t invMod(int64_t x, int64_t q) {
  const bool powerOfTwo = (q & (q - 1)) == 0;
  return powMod(x, (powerOfTwo ? q / 2 : q - 1) - 1, q);
}

int64_t leastFactor(int64_t x) {
  for (int64_t divisor = 2; divisor * divisor <= x; ++divisor)
    if (x % divisor == 0)
      return divisor;
  return x;
}

int64_t orderMod(int64_t x, int64_t q) {
  if (x % q == 0)
    return 0;
  int64_t order = q - 1;
  for (int64_t rest = q - 1; rest > 1;) {
    int64_t factor = leastFactor(rest);
    rest /= factor;
    if (powMod(x, order / factor, q) == 1)
      order /= factor;
  }
  return order;
}

int64_t leastRoot(int64_t order, int64_t q) {
  int64_t generator = 1;
  for (int64_t base = 2; orderMod(generator, q) != order; ++base)
    generator = powMod(base, (q - 1) / order, q);
  int64_t least = generator, root = generator;
  for (int64_t exponent = 1; exponent < order; ++exponent, root = root * generator % q)
    if (std::gcd(exponent, order) == 1)
      least = std::min(least, root);
  return least;
}

} // namespace bfly

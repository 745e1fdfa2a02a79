// Arithmetic modulo a number below 2^31.

#pragma once

#include <cstdint>

namespace bfly {

/// The representative in 0..q-1.
constexpr int64_t modulo(int64_t x, int64_t q) { return (x % q + q) % q; }

/// The remainder that is nearest to 0.
constexpr int64_t centred(int64_t x, int64_t q) { return modulo(x + q / 2, q) - q / 2; }

constexpr int64_t mulMod(int64_t a, int64_t b, int64_t q) { return modulo(a * b, q); }

int64_t powMod(int64_t base, uint64_t exponent, int64_t q);

/// Requires that q is a prime or a power of two, and has no factor in common with x.
int64_t invMod(int64_t x, int64_t q);

/// The least divisor of x above 1, which is x itself for a prime. Requires x > 1.
int64_t leastFactor(int64_t x);

/// The multiplicative order of x modulo a prime, or 0 for a multiple of it.
int64_t orderMod(int64_t x, int64_t q);

/// The least element of the given order. Requires that the order divides q - 1.
int64_t leastRoot(int64_t order, int64_t q);

} // namespace bfly

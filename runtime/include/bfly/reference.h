/* A plain product to compare generated kernels with. */

#ifndef BFLY_REFERENCE_H
#define BFLY_REFERENCE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* These multiply in Z_q[x] modulo x^n + 1, x^n - 1, x^n - x^(n/2) + 1 and x^n - x - 1, for any q
 * above 0. The third needs an even n, and the fourth an n above 1.
 *
 * Coefficients come lowest degree first, in 32 bits so that 16-bit words of either sign fit.
 * Inputs may have any value, and results lie in 0..q-1. `out` must not overlap an input.
 *
 * They take n^2 steps and divide by q, so they are not constant time: keep secrets away. */
void bfly_negacyclic_product(int32_t *out, const int32_t *a, const int32_t *b, size_t n, int32_t q);
void bfly_cyclic_product(int32_t *out, const int32_t *a, const int32_t *b, size_t n, int32_t q);
void bfly_trinomial_product(int32_t *out, const int32_t *a, const int32_t *b, size_t n, int32_t q);
void bfly_prime_product(int32_t *out, const int32_t *a, const int32_t *b, size_t n, int32_t q);

#ifdef __cplusplus
}
#endif

#endif

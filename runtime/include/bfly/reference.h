/* A plain product to compare generated kernels with. */

#ifndef BFLY_REFERENCE_H
#define BFLY_REFERENCE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* These multiply in Z_q[x]/(x^n + 1) and Z_q[x]/(x^n - 1), for any n and any q above 0.
 *
 * Coefficients come lowest degree first, in 32 bits so that signed and unsigned words both fit.
 * Inputs may have any value, and results lie in 0..q-1. `out` must not overlap an input.
 *
 * They take n^2 steps and divide by q, so they are not constant time: keep secrets away. */
void bfly_negacyclic_product(int32_t *out, const int32_t *a, const int32_t *b, size_t n, int32_t q);
void bfly_cyclic_product(int32_t *out, const int32_t *a, const int32_t *b, size_t n, int32_t q);

#ifdef __cplusplus
}
#endif

#endif

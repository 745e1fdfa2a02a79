#include "bfly/reference.h"

/* `wrap` is the value of x^n. */
static void product(int32_t *out, const int32_t *a, const int32_t *b, size_t n, int32_t q,
                    int wrap) {
  for (size_t k = 0; k < n; ++k) {
    /* A term is at most 2^62 and the sum stays below q, so 64 bits hold both. */
    int64_t sum = 0;
    for (size_t i = 0; i <= k; ++i)
      sum = (sum + (int64_t)a[i] * b[k - i]) % q;
    for (size_t i = k + 1; i < n; ++i)
      sum = (sum + (int64_t)a[i] * b[n + k - i] * wrap) % q;
    out[k] = (int32_t)(sum < 0 ? sum + q : sum);
  }
}

void bfly_negacyclic_product(int32_t *out, const int32_t *a, const int32_t *b, size_t n,
                             int32_t q) {
  product(out, a, b, n, q, -1);
}

void bfly_cyclic_product(int32_t *out, const int32_t *a, const int32_t *b, size_t n, int32_t q) {
  product(out, a, b, n, q, 1);
}

#include "bfly/reference.h"

/* The coefficient of x^k in the product over Z_q[x], in -q..q. */
static int64_t term(const int32_t *a, const int32_t *b, size_t n, int32_t q, size_t k) {
  /* A product is at most 2^62 and the sum stays below q, so 64 bits hold both. */
  int64_t sum = 0;
  for (size_t i = k < n ? 0 : k - n + 1; i <= k && i < n; ++i)
    sum = (sum + (int64_t)a[i] * b[k - i]) % q;
  return sum;
}

static int32_t reduce(int64_t value, int32_t q) { return (int32_t)((value % q + q) % q); }

void bfly_negacyclic_product(int32_t *out, const int32_t *a, const int32_t *b, size_t n,
                             int32_t q) {
  for (size_t k = 0; k < n; ++k)
    out[k] = reduce(term(a, b, n, q, k) - term(a, b, n, q, k + n), q);
}

void bfly_cyclic_product(int32_t *out, const int32_t *a, const int32_t *b, size_t n, int32_t q) {
  for (size_t k = 0; k < n; ++k)
    out[k] = reduce(term(a, b, n, q, k) + term(a, b, n, q, k + n), q);
}

/* x^n is x^(n/2) - 1, and so x^(3n/2) is -1. */
void bfly_trinomial_product(int32_t *out, const int32_t *a, const int32_t *b, size_t n, int32_t q) {
  const size_t half = n / 2;
  for (size_t k = 0; k < half; ++k) {
    int64_t wrapped = term(a, b, n, q, k + n);
    out[k] = reduce(term(a, b, n, q, k) - wrapped - term(a, b, n, q, k + n + half), q);
    out[k + half] = reduce(term(a, b, n, q, k + half) + wrapped, q);
  }
}

/* x^n is x + 1. */
void bfly_prime_product(int32_t *out, const int32_t *a, const int32_t *b, size_t n, int32_t q) {
  int64_t below = 0;
  for (size_t k = 0; k < n; ++k) {
    int64_t wrapped = term(a, b, n, q, k + n);
    out[k] = reduce(term(a, b, n, q, k) + wrapped + below, q);
    below = wrapped;
  }
}

/* Link this and the kernel ahead of PQClean's archive, or in place of its
 * crypto_core_multsntrup761.c. */

#include "kernels.h"

#include <string.h>

#define N 761

/* `out` and `in` are little-endian words at any address. `small` has a byte for each coefficient.
 */
int PQCLEAN_SNTRUP761_AVX2_crypto_core_multsntrup761(unsigned char *out, const unsigned char *in,
                                                     const unsigned char *small) {
  int16_t a[N], b[N];
  memcpy(a, in, sizeof a);
  /* The library reads two bits of each byte: 1 is 1, 3 is -1, and the others are 0. */
  for (int i = 0; i < N; ++i)
    b[i] = (int16_t)((small[i] & 1) * (1 - (small[i] & 2)));
  dropin_sntrup_product(a, a, b);
  memcpy(out, a, sizeof a);
  return 0;
}

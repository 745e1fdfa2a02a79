/* Link this and the kernels ahead of PQClean's archive, or in place of its ntt.S, invntt.S and
 * basemul.S. Generated kernels have their own tables, so the last argument goes unused. */

#include "kernels.h"

void PQCLEAN_MLKEM768_AVX2_ntt_avx(int16_t *r, const void *tables) {
  (void)tables;
  dropin_mlkem_ntt(r, r);
}

void PQCLEAN_MLKEM768_AVX2_invntt_avx(int16_t *r, const void *tables) {
  (void)tables;
  dropin_mlkem_invntt(r, r);
}

void PQCLEAN_MLKEM768_AVX2_basemul_avx(int16_t *r, const int16_t *a, const int16_t *b,
                                       const void *tables) {
  (void)tables;
  dropin_mlkem_basemul(r, a, b);
}

/* The jobs of ML-DSA-65, against mldsa-native's AVX2 assembly. With WITH_AVX512, also against
 * wolfSSL's. */

#include "mldsa.h"
#include "jobs.h"

enum { N = 256, L = 5, Q = 8380417, Lazy = 94279697 };

extern const int32_t mldsa_qdata[];
void mldsa_ntt_avx2_asm(int32_t *r, const int32_t *table);
void mldsa_invntt_avx2_asm(int32_t *r, const int32_t *table);
void mldsa_pointwise_avx2_asm(int32_t *a, const int32_t *b, const int32_t *table);
void mldsa_pointwise_acc_l5_avx2_asm(int32_t *r, const int32_t *a, const int32_t *b,
                                     const int32_t *table);

static struct {
  int32_t out[N], a[L * N], b[L * N];
} __attribute__((aligned(4096))) m;

static void fill(int32_t *words, int count, int32_t bound) {
  uint64_t state = (uint64_t)bound + (uint64_t)count;
  for (int i = 0; i < count; ++i)
    words[i] = draw(&state, -bound, bound);
}

static uint64_t digest(void) {
  uint64_t sofar = 0;
  for (int i = 0; i < N; ++i)
    sofar = mix(sofar, m.out[i], Q);
  return sofar;
}

static void prepare(void) {
  fill(m.out, N, Q - 1);
  fill(m.a, L * N, Q - 1);
  fill(m.b, L * N, Lazy);
}

static void prepare_product(void) {
  prepare();
  fill(m.out, N, Lazy);
}

static void our_ntt(void) { kernel_ntt(m.out, m.out); }
static void peer_ntt(void) { mldsa_ntt_avx2_asm(m.out, mldsa_qdata); }
static void our_intt(void) { kernel_intt(m.out, m.out); }
static void peer_intt(void) { mldsa_invntt_avx2_asm(m.out, mldsa_qdata); }
static void our_product(void) { kernel_product(m.out, m.out, m.b); }
static void peer_product(void) { mldsa_pointwise_avx2_asm(m.out, m.b, mldsa_qdata); }
static void our_sum(void) { kernel_sum(m.out, m.a, m.b); }
static void peer_sum(void) { mldsa_pointwise_acc_l5_avx2_asm(m.out, m.a, m.b, mldsa_qdata); }

#ifdef WITH_AVX512
void wc_mldsa_ntt_1p_avx512(int32_t *r);
void wc_mldsa_invntt_1p_avx512(int32_t *r);
void wc_mldsa_mul_avx512(int32_t *r, const int32_t *a, const int32_t *b);
void wc_mldsa_mul_vec_5_avx512(int32_t *r, const int32_t *a, const int32_t *b);

static void wolf_ntt(void) { wc_mldsa_ntt_1p_avx512(m.out); }
static void wolf_intt(void) { wc_mldsa_invntt_1p_avx512(m.out); }
static void wolf_product(void) { wc_mldsa_mul_avx512(m.out, m.out, m.b); }
static void wolf_sum(void) { wc_mldsa_mul_vec_5_avx512(m.out, m.a, m.b); }
#endif

const struct Job jobs[] = {
    {"ntt", "mldsa-native", our_ntt, peer_ntt, prepare, digest},
    {"intt", "mldsa-native", our_intt, peer_intt, prepare, digest},
    {"product", "mldsa-native", our_product, peer_product, prepare_product, digest},
    {"sum of 5", "mldsa-native", our_sum, peer_sum, prepare, digest},
#ifdef WITH_AVX512
    {"ntt", "wolfSSL", our_ntt, wolf_ntt, prepare, NULL},
    {"intt", "wolfSSL", our_intt, wolf_intt, prepare, NULL},
    {"product", "wolfSSL", our_product, wolf_product, prepare_product, digest},
    {"sum of 5", "wolfSSL", our_sum, wolf_sum, prepare, digest},
#endif
    {NULL, NULL, NULL, NULL, NULL, NULL},
};

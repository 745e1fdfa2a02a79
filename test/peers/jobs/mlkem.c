/* The jobs of ML-KEM-768, against mlkem-native's AVX2 assembly. With WITH_AVX512, also against
 * wolfSSL's. */

#include "mlkem.h"
#include "jobs.h"

enum { N = 256, K = 3, Q = 3329 };

extern const int16_t mlkem_qdata[];
void mlkem_ntt_avx2_asm(int16_t *r, const int16_t *table);
void mlkem_invntt_avx2_asm(int16_t *r, const int16_t *table);
void mlkem_reduce_avx2_asm(int16_t *r);
void mlkem_tomont_avx2_asm(int16_t *r);
void mlkem_poly_mulcache_compute_avx2_asm(int16_t *cache, const int16_t *b, const int16_t *table);
void mlkem_polyvec_basemul_acc_montgomery_cached_k3_avx2_asm(int16_t *r, const int16_t *a,
                                                             const int16_t *b,
                                                             const int16_t *cache);

void mlkem_nttunpack_avx2_asm(int16_t *r);
void mlkem_ntttobytes_avx2_asm(uint8_t *r, const int16_t *a);
void mlkem_nttfrombytes_avx2_asm(int16_t *r, const uint8_t *a);

/* A load waits for an earlier store whose address differs by a multiple of 4096, so the arrays of
 * the shortest jobs share one page. */
static struct {
  int16_t out[K + 1][N], cache[K][N / 2], b[K][N], e[K + 2][N], a[K + 1][K][N];
} __attribute__((aligned(4096))) m;

static void fill(int16_t *words, size_t bytes, int32_t lo, int32_t hi) {
  uint64_t state = bytes + (uint64_t)hi;
  for (size_t i = 0; i < bytes / sizeof *words; ++i)
    words[i] = (int16_t)draw(&state, lo, hi);
}

static uint64_t hash(const int16_t *words, int polynomials) {
  uint64_t sofar = 0;
  for (int i = 0; i < polynomials * N; ++i)
    sofar = mix(sofar, words[i], Q);
  return sofar;
}

static uint64_t digest_one(void) { return hash(m.out[0], 1); }
static uint64_t digest_keys(void) { return hash(m.out[0], K) + hash(m.b[0], K); }
static uint64_t digest_ciphertext(void) { return hash(m.out[0], K + 1); }

static void prepare_ntt(void) { fill(m.out[0], sizeof m.out, -8191, 8191); }
static void prepare_any(void) { fill(m.out[0], sizeof m.out, INT16_MIN, INT16_MAX); }

static void our_ntt(void) { kernel_ntt(m.out[0], m.out[0]); }
static void peer_ntt(void) { mlkem_ntt_avx2_asm(m.out[0], mlkem_qdata); }
static void our_intt(void) { kernel_intt(m.out[0], m.out[0]); }
static void peer_intt(void) { mlkem_invntt_avx2_asm(m.out[0], mlkem_qdata); }
static void our_reduce(void) { kernel_reduce(m.out[0], m.out[0]); }
static void peer_reduce(void) { mlkem_reduce_avx2_asm(m.out[0]); }
static void our_tomont(void) { kernel_tomont(m.out[0], m.out[0]); }
static void peer_tomont(void) { mlkem_tomont_avx2_asm(m.out[0]); }
static void our_mulcache(void) { kernel_mulcache(m.cache[0], m.b[0]); }
static void peer_mulcache(void) {
  mlkem_poly_mulcache_compute_avx2_asm(m.cache[0], m.b[0], mlkem_qdata);
}

static void peer_caches(void) {
  for (int j = 0; j < K; ++j)
    mlkem_poly_mulcache_compute_avx2_asm(m.cache[j], m.b[j], mlkem_qdata);
}

static void peer_row(int16_t *out, int row) {
  mlkem_polyvec_basemul_acc_montgomery_cached_k3_avx2_asm(out, m.a[row][0], m.b[0], m.cache[0]);
}

/* The library's cache has some signs turned, so each side makes its own. */
static void prepare_sum(void) {
  fill(m.a[0][0], sizeof m.a, -4096, 4096);
  fill(m.b[0], sizeof m.b, INT16_MIN, INT16_MAX);
  peer_caches();
  for (int j = 0; j < K; ++j)
    kernel_mulcache(m.e[0] + j * N / 2, m.b[j]);
}

static void our_sum(void) { kernel_sum(m.out[0], m.a[0][0], m.b[0], m.e[0]); }
static void peer_sum(void) { peer_row(m.out[0], 0); }

/* Packing and compression. The bytes go in `cache`. */

static uint8_t *const bytes = (uint8_t *)m.cache;

static void prepare_bytes(void) {
  fill(m.cache[0], sizeof m.cache, INT16_MIN, INT16_MAX);
  fill(m.out[0], sizeof m.out, 0, Q - 1);
}

static uint64_t digest_bytes(void) {
  uint64_t sofar = 0;
  for (int i = 0; i < K * N; ++i)
    sofar = mix(sofar, bytes[i], Q);
  return sofar;
}

static void our_permute(void) { kernel_permute(m.out[0], m.out[0]); }
static void peer_permute(void) { mlkem_nttunpack_avx2_asm(m.out[0]); }

/* Both sides then have the same values, each in its own order. */
static void prepare_orders(void) {
  prepare_bytes();
  kernel_permute(m.out[1], m.out[0]);
  peer_permute();
}

static void our_tobytes(void) { kernel_tobytes(bytes, m.out[1]); }
static void peer_tobytes(void) { mlkem_ntttobytes_avx2_asm(bytes, m.out[0]); }
static void our_frombytes(void) { kernel_frombytes(m.out[0], bytes); }
static void peer_frombytes(void) { mlkem_nttfrombytes_avx2_asm(m.out[0], bytes); }

#define COMPRESSION(d)                                                                             \
  extern const uint8_t mlkem_compress_d##d##_data[], mlkem_decompress_d##d##_data[];               \
  void mlkem_poly_compress_d##d##_avx2_asm(uint8_t *r, const int16_t *a, const uint8_t *table);    \
  void mlkem_poly_decompress_d##d##_avx2_asm(int16_t *r, const uint8_t *a, const uint8_t *table);  \
  static void our_compress##d(void) { kernel_compress##d(bytes, m.out[0]); }                       \
  static void our_decompress##d(void) { kernel_decompress##d(m.out[0], bytes); }                   \
  static void peer_compress##d(void) {                                                             \
    mlkem_poly_compress_d##d##_avx2_asm(bytes, m.out[0], mlkem_compress_d##d##_data);              \
  }                                                                                                \
  static void peer_decompress##d(void) {                                                           \
    mlkem_poly_decompress_d##d##_avx2_asm(m.out[0], bytes, mlkem_decompress_d##d##_data);          \
  }
COMPRESSION(4)
COMPRESSION(5)
COMPRESSION(10)
COMPRESSION(11)

/* K-PKE. The peer makes the calls that the library does, and adds in C as the library does. */

static void prepare_small(void) {
  fill(m.a[0][0], sizeof m.a, 0, Q - 1);
  fill(m.b[0], sizeof m.b, -2, 2);
  fill(m.e[0], sizeof m.e, -2, 2);
  fill(m.e[K + 1], sizeof m.e[0], 0, Q - 1);
}

static void prepare_ciphertext(void) {
  prepare_small();
  fill(m.b[0], sizeof m.b, 0, Q - 1);
}

static void add(int16_t *restrict r, const int16_t *restrict x) {
  for (int i = 0; i < N; ++i)
    r[i] = (int16_t)(r[i] + x[i]);
}

static void peer_transform_b(void) {
  for (int j = 0; j < K; ++j)
    mlkem_ntt_avx2_asm(m.b[j], mlkem_qdata);
  peer_caches();
}

static void our_keygen(void) {
  kernel_secret(m.b[0], m.b[0]);
  kernel_public(m.out[0], m.a[0][0], m.b[0], m.e[0]);
}

static void peer_keygen(void) {
  peer_transform_b();
  for (int i = 0; i < K; ++i) {
    mlkem_ntt_avx2_asm(m.e[i], mlkem_qdata);
    peer_row(m.out[i], i);
    mlkem_tomont_avx2_asm(m.out[i]);
    add(m.out[i], m.e[i]);
    mlkem_reduce_avx2_asm(m.out[i]);
  }
  for (int j = 0; j < K; ++j)
    mlkem_reduce_avx2_asm(m.b[j]);
}

static void our_encrypt(void) {
  kernel_prepare(m.b[0], m.b[0]);
  kernel_u(m.out[0], m.a[0][0], m.b[0], m.e[0]);
  kernel_v(m.out[K], m.a[K][0], m.b[0], m.e[K], m.e[K + 1]);
}

static void peer_encrypt(void) {
  peer_transform_b();
  for (int i = 0; i <= K; ++i) {
    peer_row(m.out[i], i);
    mlkem_invntt_avx2_asm(m.out[i], mlkem_qdata);
    add(m.out[i], m.e[i]);
    if (i == K)
      add(m.out[i], m.e[K + 1]);
    mlkem_reduce_avx2_asm(m.out[i]);
  }
}

static void our_decrypt(void) { kernel_decrypt(m.out[0], m.a[0][0], m.b[0], m.e[K + 1]); }

static void peer_decrypt(void) {
  peer_transform_b();
  peer_row(m.out[0], 0);
  mlkem_invntt_avx2_asm(m.out[0], mlkem_qdata);
  for (int i = 0; i < N; ++i)
    m.out[0][i] = (int16_t)(m.e[K + 1][i] - m.out[0][i]);
  mlkem_reduce_avx2_asm(m.out[0]);
}

#ifdef WITH_AVX512
void mlkem_keygen_avx512(int16_t *s, int16_t *t, int16_t *e, const int16_t *a, int k);
void mlkem_encapsulate_avx512(const int16_t *t, int16_t *u, int16_t *v, const int16_t *a,
                              int16_t *y, const int16_t *e1, const int16_t *e2,
                              const int16_t *message, int k);
void mlkem_decapsulate_avx512(const int16_t *s, int16_t *w, int16_t *u, const int16_t *v, int k);

static void wolf_keygen(void) { mlkem_keygen_avx512(m.b[0], m.out[0], m.e[0], m.a[0][0], K); }
static void wolf_encrypt(void) {
  mlkem_encapsulate_avx512(m.a[K][0], m.out[0], m.out[K], m.a[0][0], m.b[0], m.e[0], m.e[K],
                           m.e[K + 1], K);
}
static void wolf_decrypt(void) {
  mlkem_decapsulate_avx512(m.a[0][0], m.out[0], m.b[0], m.e[K + 1], K);
}
#endif

const struct Job jobs[] = {
    {"ntt", "mlkem-native", our_ntt, peer_ntt, prepare_ntt, digest_one},
    {"intt", "mlkem-native", our_intt, peer_intt, prepare_any, digest_one},
    {"reduce", "mlkem-native", our_reduce, peer_reduce, prepare_any, digest_one},
    {"tomont", "mlkem-native", our_tomont, peer_tomont, prepare_any, digest_one},
    {"mulcache", "mlkem-native", our_mulcache, peer_mulcache, prepare_sum, NULL},
    {"sum of 3", "mlkem-native", our_sum, peer_sum, prepare_sum, digest_one},
    {"permute", "mlkem-native", our_permute, peer_permute, prepare_bytes, NULL},
    {"tobytes", "mlkem-native", our_tobytes, peer_tobytes, prepare_orders, digest_bytes},
    {"frombytes", "mlkem-native", our_frombytes, peer_frombytes, prepare_bytes, NULL},
    {"compress 4", "mlkem-native", our_compress4, peer_compress4, prepare_bytes, digest_bytes},
    {"compress 5", "mlkem-native", our_compress5, peer_compress5, prepare_bytes, digest_bytes},
    {"compress 10", "mlkem-native", our_compress10, peer_compress10, prepare_bytes, digest_bytes},
    {"compress 11", "mlkem-native", our_compress11, peer_compress11, prepare_bytes, digest_bytes},
    {"decompress 4", "mlkem-native", our_decompress4, peer_decompress4, prepare_bytes, digest_one},
    {"decompress 5", "mlkem-native", our_decompress5, peer_decompress5, prepare_bytes, digest_one},
    {"decompress 10", "mlkem-native", our_decompress10, peer_decompress10, prepare_bytes,
     digest_one},
    {"decompress 11", "mlkem-native", our_decompress11, peer_decompress11, prepare_bytes,
     digest_one},
    {"keygen", "mlkem-native", our_keygen, peer_keygen, prepare_small, digest_keys},
    {"encrypt", "mlkem-native", our_encrypt, peer_encrypt, prepare_small, digest_ciphertext},
    {"decrypt", "mlkem-native", our_decrypt, peer_decrypt, prepare_ciphertext, digest_one},
#ifdef WITH_AVX512
    {"keygen", "wolfSSL", our_keygen, wolf_keygen, prepare_small, NULL},
    {"encrypt", "wolfSSL", our_encrypt, wolf_encrypt, prepare_small, NULL},
    {"decrypt", "wolfSSL", our_decrypt, wolf_decrypt, prepare_ciphertext, NULL},
#endif
    {NULL, NULL, NULL, NULL, NULL, NULL},
};

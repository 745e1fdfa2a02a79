/* An arithmetic back end for mlkem-native, from the AVX2 kernels of bfly_mlkem.bfly. Name this file
 * in MLK_CONFIG_ARITH_BACKEND_FILE, as docs/integration.md describes. */

#ifndef BFLY_MLKEM_BACKEND_H
#define BFLY_MLKEM_BACKEND_H

#define MLK_USE_NATIVE_NTT
#define MLK_USE_NATIVE_INTT
#define MLK_USE_NATIVE_POLY_REDUCE
#define MLK_USE_NATIVE_POLY_TOMONT
#define MLK_USE_NATIVE_POLY_MULCACHE_COMPUTE
#define MLK_USE_NATIVE_POLYVEC_BASEMUL_ACC_MONTGOMERY_CACHED

#ifndef __ASSEMBLER__

#include "bfly_mlkem.h"

/* Whether the kernels can run here. Define it as 1 for those of --target dispatch or portable. */
#ifndef BFLY_MLKEM_USABLE
#define BFLY_MLKEM_USABLE __builtin_cpu_supports("avx2")
#endif

/* The library expects these from its back end. A fallback must leave the data untouched. */
#define MLK_NATIVE_FUNC_SUCCESS (0)
#define MLK_NATIVE_FUNC_FALLBACK (-1)

#define BFLY_MLKEM_TRY(call)                                                                       \
  (BFLY_MLKEM_USABLE ? ((call), MLK_NATIVE_FUNC_SUCCESS) : MLK_NATIVE_FUNC_FALLBACK)

static inline int mlk_ntt_native(int16_t p[256]) { return BFLY_MLKEM_TRY(bfly_mlkem_ntt(p, p)); }

static inline int mlk_intt_native(int16_t p[256]) { return BFLY_MLKEM_TRY(bfly_mlkem_intt(p, p)); }

static inline int mlk_poly_reduce_native(int16_t p[256]) {
  return BFLY_MLKEM_TRY(bfly_mlkem_reduce(p, p));
}

static inline int mlk_poly_tomont_native(int16_t p[256]) {
  return BFLY_MLKEM_TRY(bfly_mlkem_tomont(p, p));
}

static inline int mlk_poly_mulcache_compute_native(int16_t cache[128], const int16_t p[256]) {
  return BFLY_MLKEM_TRY(bfly_mlkem_mulcache(cache, p));
}

#define BFLY_MLKEM_DOT(k)                                                                          \
  static inline int mlk_polyvec_basemul_acc_montgomery_cached_k##k##_native(                       \
      int16_t r[256], const int16_t a[(k) * 256], const int16_t b[(k) * 256],                      \
      const int16_t cache[(k) * 128]) {                                                            \
    return BFLY_MLKEM_TRY(bfly_mlkem_dot##k(r, a, b, cache));                                      \
  }

BFLY_MLKEM_DOT(2)
BFLY_MLKEM_DOT(3)
BFLY_MLKEM_DOT(4)

#undef BFLY_MLKEM_DOT
#undef BFLY_MLKEM_TRY

#endif

#endif

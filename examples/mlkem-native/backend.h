/* An arithmetic back end for mlkem-native: the library's own, with its transforms, products and
 * reductions replaced by the kernels of bfly_mlkem.bfly in AVX2, or of bfly_mlkem_neon.bfly. Name
 * this file in MLK_CONFIG_ARITH_BACKEND_FILE, as docs/integration.md describes. */

#ifndef BFLY_MLKEM_BACKEND_H
#define BFLY_MLKEM_BACKEND_H

#if defined(MLK_SYS_AARCH64)
#include "native/aarch64/meta.h"
#define BFLY_MLKEM_HEADER "bfly_mlkem_neon.h"
#define BFLY_MLKEM_CAPABILITY MLK_SYS_CAP_AARCH64_NEON
#elif defined(MLK_SYS_X86_64_AVX2)
#include "native/x86_64/meta.h"
#define BFLY_MLKEM_HEADER "bfly_mlkem.h"
#define BFLY_MLKEM_CAPABILITY MLK_SYS_CAP_X86_64_AVX2
#endif

/* The .S files have code for these two formats. */
#if defined(BFLY_MLKEM_HEADER) && !defined(__ASSEMBLER__) &&                                       \
    (defined(__ELF__) || defined(__APPLE__))

#include BFLY_MLKEM_HEADER

/* The check must be the library's, since that also decides whether values are in its own order. */
#define BFLY_MLKEM_TRY(call)                                                                       \
  (mlk_sys_check_capability(BFLY_MLKEM_CAPABILITY) ? ((call), MLK_NATIVE_FUNC_SUCCESS)             \
                                                   : MLK_NATIVE_FUNC_FALLBACK)

/* From here on, the library's calls of these hooks come to us. Its own cache has other signs than
 * ours, so the cache and the products that read it must be replaced together. */
#define mlk_ntt_native(p) BFLY_MLKEM_TRY(bfly_mlkem_ntt(p, p))
#define mlk_intt_native(p) BFLY_MLKEM_TRY(bfly_mlkem_intt(p, p))
#define mlk_poly_reduce_native(p) BFLY_MLKEM_TRY(bfly_mlkem_reduce(p, p))
#define mlk_poly_tomont_native(p) BFLY_MLKEM_TRY(bfly_mlkem_tomont(p, p))
#define mlk_poly_mulcache_compute_native(c, b) BFLY_MLKEM_TRY(bfly_mlkem_mulcache(c, b))
#define mlk_polyvec_basemul_acc_montgomery_cached_k2_native(r, a, b, c)                            \
  BFLY_MLKEM_TRY(bfly_mlkem_row2(r, a, b, c))
#define mlk_polyvec_basemul_acc_montgomery_cached_k3_native(r, a, b, c)                            \
  BFLY_MLKEM_TRY(bfly_mlkem_row3(r, a, b, c))
#define mlk_polyvec_basemul_acc_montgomery_cached_k4_native(r, a, b, c)                            \
  BFLY_MLKEM_TRY(bfly_mlkem_row4(r, a, b, c))

#endif

#endif

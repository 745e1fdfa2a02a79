/* An arithmetic back end for mlkem-native. It keeps the library's rejection sampling, and gives
 * every other hook to the kernels of bfly_mlkem.bfly, in AVX2 or NEON. Name this file in
 * MLK_CONFIG_ARITH_BACKEND_FILE, as docs/integration.md describes. */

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

/* The library's AArch64 back end lacks these hooks. */
#if defined(MLK_SYS_AARCH64)
#define MLK_USE_NATIVE_NTT_CUSTOM_ORDER
#define MLK_USE_NATIVE_POLY_FROMBYTES
#define MLK_USE_NATIVE_POLY_COMPRESS_D4
#define MLK_USE_NATIVE_POLY_COMPRESS_D5
#define MLK_USE_NATIVE_POLY_COMPRESS_D10
#define MLK_USE_NATIVE_POLY_COMPRESS_D11
#define MLK_USE_NATIVE_POLY_DECOMPRESS_D4
#define MLK_USE_NATIVE_POLY_DECOMPRESS_D5
#define MLK_USE_NATIVE_POLY_DECOMPRESS_D10
#define MLK_USE_NATIVE_POLY_DECOMPRESS_D11
#endif

/* Either all hooks fall back to the library's C or none does, so values are in one order. */
#define BFLY_MLKEM_TRY(call)                                                                       \
  (mlk_sys_check_capability(BFLY_MLKEM_CAPABILITY) ? ((call), MLK_NATIVE_FUNC_SUCCESS)             \
                                                   : MLK_NATIVE_FUNC_FALLBACK)

/* From here on, the library's calls of these hooks come to us. */
#define mlk_poly_permute_bitrev_to_custom(p) ((void)BFLY_MLKEM_TRY(bfly_mlkem_permute(p, p)))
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
#define mlk_poly_tobytes_native(r, a) BFLY_MLKEM_TRY(bfly_mlkem_tobytes(r, a))
#define mlk_poly_frombytes_native(r, a) BFLY_MLKEM_TRY(bfly_mlkem_frombytes(r, a))
#define mlk_poly_compress_d4_native(r, a) BFLY_MLKEM_TRY(bfly_mlkem_compress4(r, a))
#define mlk_poly_compress_d5_native(r, a) BFLY_MLKEM_TRY(bfly_mlkem_compress5(r, a))
#define mlk_poly_compress_d10_native(r, a) BFLY_MLKEM_TRY(bfly_mlkem_compress10(r, a))
#define mlk_poly_compress_d11_native(r, a) BFLY_MLKEM_TRY(bfly_mlkem_compress11(r, a))
#define mlk_poly_decompress_d4_native(r, a) BFLY_MLKEM_TRY(bfly_mlkem_decompress4(r, a))
#define mlk_poly_decompress_d5_native(r, a) BFLY_MLKEM_TRY(bfly_mlkem_decompress5(r, a))
#define mlk_poly_decompress_d10_native(r, a) BFLY_MLKEM_TRY(bfly_mlkem_decompress10(r, a))
#define mlk_poly_decompress_d11_native(r, a) BFLY_MLKEM_TRY(bfly_mlkem_decompress11(r, a))

#endif

#endif

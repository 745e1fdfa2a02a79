/* An arithmetic back end for mlkem-native: the library's own, with three hooks replaced by the
 * faster AVX2 kernels of bfly_mlkem.bfly. Name this file in MLK_CONFIG_ARITH_BACKEND_FILE, as
 * docs/integration.md describes. */

#ifndef BFLY_MLKEM_BACKEND_H
#define BFLY_MLKEM_BACKEND_H

#if defined(MLK_SYS_AARCH64)
#include "native/aarch64/meta.h"
#elif defined(MLK_SYS_X86_64_AVX2)
#include "native/x86_64/meta.h"

/* bfly_mlkem.S has code for these two formats. */
#if !defined(__ASSEMBLER__) && (defined(__ELF__) || defined(__APPLE__))

#include "bfly_mlkem.h"

/* The check must be the library's, since that also decides whether values are in its own order. */
static MLK_INLINE int bfly_mlkem_try(void (*kernel)(int16_t *, const int16_t *), int16_t *p) {
  if (!mlk_sys_check_capability(MLK_SYS_CAP_X86_64_AVX2))
    return MLK_NATIVE_FUNC_FALLBACK;
  kernel(p, p);
  return MLK_NATIVE_FUNC_SUCCESS;
}

/* From here on, the library's calls of these hooks come to us. */
#define mlk_ntt_native(p) bfly_mlkem_try(bfly_mlkem_ntt, p)
#define mlk_intt_native(p) bfly_mlkem_try(bfly_mlkem_intt, p)
#define mlk_poly_reduce_native(p) bfly_mlkem_try(bfly_mlkem_reduce, p)

#endif
#endif

#endif

/* An arithmetic back end for mldsa-native: the library's own, with its transforms and products
 * replaced by the kernels of bfly_mldsa.bfly in AVX2, or of bfly_mldsa_neon.bfly. Name this file in
 * MLD_CONFIG_ARITH_BACKEND_FILE, as docs/integration.md describes. */

#ifndef BFLY_MLDSA_BACKEND_H
#define BFLY_MLDSA_BACKEND_H

#if defined(MLD_SYS_AARCH64)
#include "native/aarch64/meta.h"
#define BFLY_MLDSA_HEADER "bfly_mldsa_neon.h"
#define BFLY_MLDSA_CAPABILITY MLD_SYS_CAP_AARCH64_NEON
#elif defined(MLD_SYS_X86_64_AVX2)
#include "native/x86_64/meta.h"
#define BFLY_MLDSA_HEADER "bfly_mldsa.h"
#define BFLY_MLDSA_CAPABILITY MLD_SYS_CAP_X86_64_AVX2
#endif

/* The .S files have code for these two formats. */
#if defined(BFLY_MLDSA_HEADER) && !defined(__ASSEMBLER__) &&                                       \
    (defined(__ELF__) || defined(__APPLE__))

#include BFLY_MLDSA_HEADER

/* The check must be the library's, since that also decides whether values are in its own order. */
#define BFLY_MLDSA_TRY(call)                                                                       \
  (mld_sys_check_capability(BFLY_MLDSA_CAPABILITY) ? ((call), MLD_NATIVE_FUNC_SUCCESS)             \
                                                   : MLD_NATIVE_FUNC_FALLBACK)

/* From here on, the library's calls of these hooks come to us. */
#define mld_ntt_native(p) BFLY_MLDSA_TRY(bfly_mldsa_ntt(p, p))
#define mld_intt_native(p) BFLY_MLDSA_TRY(bfly_mldsa_intt(p, p))
#define mld_poly_pointwise_montgomery_native(a, b) BFLY_MLDSA_TRY(bfly_mldsa_product(a, a, b))
#define mld_polyvecl_pointwise_acc_montgomery_l4_native(w, u, v)                                   \
  BFLY_MLDSA_TRY(bfly_mldsa_row4(w, *(u), *(v)))
#define mld_polyvecl_pointwise_acc_montgomery_l5_native(w, u, v)                                   \
  BFLY_MLDSA_TRY(bfly_mldsa_row5(w, *(u), *(v)))
#define mld_polyvecl_pointwise_acc_montgomery_l7_native(w, u, v)                                   \
  BFLY_MLDSA_TRY(bfly_mldsa_row7(w, *(u), *(v)))

#endif

#endif

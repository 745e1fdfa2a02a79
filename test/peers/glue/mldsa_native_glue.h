/* What mldsa-native needs from its host: SHAKE and random bytes, which here are PQClean's. The
 * SHAKE on four inputs at once is the AVX2 code of its ML-KEM, on x86-64. It is the MLD_CONFIG_FILE
 * and both headers of FIPS 202. */

#ifndef BFLY_TEST_PEERS_MLDSA_NATIVE_GLUE_H
#define BFLY_TEST_PEERS_MLDSA_NATIVE_GLUE_H

/* The crate's assembly has this prefix written out. */
#define MLD_CONFIG_NAMESPACE_PREFIX mldsa
#define MLD_CONFIG_FIPS202_CUSTOM_HEADER MLD_CONFIG_FILE
#define MLD_CONFIG_FIPS202X4_CUSTOM_HEADER MLD_CONFIG_FILE
#define MLD_CONFIG_CUSTOM_RANDOMBYTES
#ifndef __x86_64__
#define MLD_CONFIG_SERIAL_FIPS202_ONLY
#endif

#ifndef __ASSEMBLER__

#include "four_way.h"

#include <fips202.h>

int PQCRYPTO_RUST_randombytes(uint8_t *bytes, size_t count);
#define mld_randombytes PQCRYPTO_RUST_randombytes

#define mld_shake128ctx shake128incctx
#define mld_shake128_init shake128_inc_init
#define mld_shake128_absorb shake128_inc_absorb
#define mld_shake128_finalize shake128_inc_finalize
#define mld_shake128_squeeze shake128_inc_squeeze
#define mld_shake128_release shake128_inc_ctx_release
#define mld_shake256 shake256
#define mld_shake256ctx shake256incctx
#define mld_shake256_init shake256_inc_init
#define mld_shake256_absorb shake256_inc_absorb
#define mld_shake256_finalize shake256_inc_finalize
#define mld_shake256_squeeze shake256_inc_squeeze
#define mld_shake256_release shake256_inc_ctx_release

#define mld_shake128x4ctx FourStates
#define mld_shake128x4_init(state) (void)(state)
#define mld_shake128x4_absorb_once FOUR_WAY(shake128x4_absorb_once)
#define mld_shake128x4_squeezeblocks FOUR_WAY(shake128x4_squeezeblocks)
#define mld_shake128x4_release(state) (void)(state)
#define mld_shake256x4ctx FourStates
#define mld_shake256x4_init(state) (void)(state)
#define mld_shake256x4_absorb_once FOUR_WAY(shake256x4_absorb_once)
#define mld_shake256x4_squeezeblocks FOUR_WAY(shake256x4_squeezeblocks)
#define mld_shake256x4_release(state) (void)(state)

#endif

#endif

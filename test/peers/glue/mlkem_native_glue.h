/* What mlkem-native needs from its host: SHA-3 and random bytes, which here are PQClean's.
 * It is both the MLK_CONFIG_FILE and the headers of FIPS 202. */

#ifndef BFLY_TEST_PEERS_MLKEM_NATIVE_GLUE_H
#define BFLY_TEST_PEERS_MLKEM_NATIVE_GLUE_H

/* The crate's assembly has this prefix written out. */
#define MLK_CONFIG_NAMESPACE_PREFIX mlkem
#define MLK_CONFIG_FIPS202_CUSTOM_HEADER MLK_CONFIG_FILE
#define MLK_CONFIG_CUSTOM_RANDOMBYTES
/* A race hashes four inputs at once, as a library that cares for speed does. */
#ifdef IN_A_RACE
#define MLK_CONFIG_FIPS202X4_CUSTOM_HEADER MLK_CONFIG_FILE
#else
#define MLK_CONFIG_SERIAL_FIPS202_ONLY
#endif

#ifndef __ASSEMBLER__

#include "four_way.h"

#include <fips202.h>

int PQCRYPTO_RUST_randombytes(uint8_t *bytes, size_t count);

#define mlk_randombytes PQCRYPTO_RUST_randombytes
#define mlk_sha3_256 sha3_256
#define mlk_sha3_512 sha3_512
#define mlk_shake256 shake256
#define mlk_shake128ctx shake128ctx
#define mlk_shake128_init(state) (void)(state)
#define mlk_shake128_absorb_once shake128_absorb
#define mlk_shake128_squeezeblocks shake128_squeezeblocks
#define mlk_shake128_release shake128_ctx_release
#define mlk_shake256x4 FOUR_WAY(shake256x4)
#define mlk_shake128x4ctx FourStates
#define mlk_shake128x4_init(state) (void)(state)
#define mlk_shake128x4_absorb_once FOUR_WAY(shake128x4_absorb_once)
#define mlk_shake128x4_squeezeblocks FOUR_WAY(shake128x4_squeezeblocks)
#define mlk_shake128x4_release(state) (void)(state)

/* Stands for a processor that lacks AVX2. */
#ifdef WITHOUT_AVX2
#define MLK_CONFIG_CUSTOM_CAPABILITY_FUNC
#define mlk_sys_check_capability(capability) 0
#endif

#endif

#endif

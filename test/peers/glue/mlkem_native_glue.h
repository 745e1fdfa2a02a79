/* What mlkem-native needs from its host: SHA-3 and random bytes, which here are PQClean's.
 * It is both the MLK_CONFIG_FILE and the header of FIPS 202. */

#ifndef BFLY_TEST_PEERS_MLKEM_NATIVE_GLUE_H
#define BFLY_TEST_PEERS_MLKEM_NATIVE_GLUE_H

/* The crate's assembly has this prefix written out. */
#define MLK_CONFIG_NAMESPACE_PREFIX mlkem
#define MLK_CONFIG_FIPS202_CUSTOM_HEADER MLK_CONFIG_FILE
#define MLK_CONFIG_SERIAL_FIPS202_ONLY
#define MLK_CONFIG_CUSTOM_RANDOMBYTES

#ifndef __ASSEMBLER__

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

/* Stands for a processor that lacks AVX2. */
#ifdef WITHOUT_AVX2
#define MLK_CONFIG_CUSTOM_CAPABILITY_FUNC
#define mlk_sys_check_capability(capability) 0
#endif

#endif

#endif

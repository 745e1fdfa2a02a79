/* SHAKE on four inputs at once: the AVX2 code of PQClean's ML-KEM. */

#ifndef BFLY_TEST_PEERS_FOUR_WAY_H
#define BFLY_TEST_PEERS_FOUR_WAY_H

#include <stddef.h>
#include <stdint.h>

#define FOUR_WAY(name) PQCLEAN_MLKEM768_AVX2_##name

typedef struct {
  uint64_t lanes[25][4];
} __attribute__((aligned(32))) FourStates;
typedef void AbsorbFour(FourStates *, const uint8_t *, const uint8_t *, const uint8_t *,
                        const uint8_t *, size_t);
typedef void SqueezeFour(uint8_t *, uint8_t *, uint8_t *, uint8_t *, size_t, FourStates *);

AbsorbFour FOUR_WAY(shake128x4_absorb_once), FOUR_WAY(shake256x4_absorb_once);
SqueezeFour FOUR_WAY(shake128x4_squeezeblocks), FOUR_WAY(shake256x4_squeezeblocks);
void FOUR_WAY(shake256x4)(uint8_t *, uint8_t *, uint8_t *, uint8_t *, size_t, const uint8_t *,
                          const uint8_t *, const uint8_t *, const uint8_t *, size_t);

#endif

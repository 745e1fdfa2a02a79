/* A job is one piece of work, done once by our kernels and once by a peer's code. Each file here
 * defines a table of them, which `bfly-peers jobs` checks and times. */

#ifndef BFLY_TEST_PEERS_JOBS_H
#define BFLY_TEST_PEERS_JOBS_H

#include <stddef.h>
#include <stdint.h>

struct Job {
  const char *name;
  const char *peerName;
  void (*ours)(void);
  void (*peer)(void);
  /* Fills the arguments with the same words each time, all within the job's contract. */
  void (*prepare)(void);
  /* A hash of the result mod q. Null if the peer keeps its values in another order. */
  uint64_t (*digest)(void);
};

/* The last has no name. */
extern const struct Job jobs[];

/* The next of a fixed sequence of numbers from lo to hi, of which half are at an end. */
static inline int32_t draw(uint64_t *state, int32_t lo, int32_t hi) {
  *state = *state * UINT64_C(0x5851f42d4c957f2d) + 1;
  switch (*state >> 62) {
  case 0:
    return lo;
  case 1:
    return hi;
  default:
    return (int32_t)(lo + (int64_t)((*state >> 24) % (uint64_t)((int64_t)hi - lo + 1)));
  }
}

static inline uint64_t mix(uint64_t hash, int64_t word, int64_t q) {
  return hash * UINT64_C(0x100000001b3) + (uint64_t)((word % q + q) % q);
}

#endif

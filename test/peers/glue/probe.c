/* Linked into each key exchange under test. It gives the library random bytes that repeat, and
 * counts the calls that the linker's --wrap sends here on their way to generated kernels.
 *
 * KERNELS is X(symbol) for each of those. */

#include <stddef.h>
#include <stdint.h>

#ifndef KERNELS
#define KERNELS
#endif

uint64_t probe_seed;

int PQCRYPTO_RUST_randombytes(uint8_t *bytes, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    probe_seed = probe_seed * UINT64_C(0x5851f42d4c957f2d) + 1;
    bytes[i] = (uint8_t)(probe_seed >> 56);
  }
  return 0;
}

/* No kernel here has more than four pointers, and spare ones do no harm. */
#define X(symbol)                                                                                  \
  uint64_t symbol##_calls;                                                                         \
  void __real_##symbol(void *, void *, void *, void *);                                            \
  void __wrap_##symbol(void *out, void *a, void *b, void *c) {                                     \
    ++symbol##_calls;                                                                              \
    __real_##symbol(out, a, b, c);                                                                 \
  }
KERNELS

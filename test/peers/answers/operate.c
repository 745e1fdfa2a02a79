/* One operation of mlkem-native or mldsa-native, from bytes on standard input to bytes on standard
 * output. "all" goes through every operation from some coins, and fails unless it has called each
 * kernel that probe.c counts.
 *
 * SIGNS is set for ML-DSA. The sizes are those of the parameter set. */

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef KERNELS
#define KERNELS
#endif

#define X(symbol) extern uint64_t symbol##_calls;
KERNELS
#undef X

static uint8_t key[KEY_BYTES], secret[SECRET_BYTES], text[TEXT_BYTES], coins[96];
static const char *operation;

static void require(int holds) {
  if (!holds)
    exit(1);
}

static int is(const char *name) { return strcmp(operation, name) == 0; }
static int includes(const char *name) { return is(name) || is("all"); }

/* In "all", each operation takes what the last has left. */
static void get(uint8_t *bytes, size_t count) {
  require(is("all") || fread(bytes, 1, count, stdin) == count);
}
static void put(const uint8_t *bytes, size_t count) { fwrite(bytes, 1, count, stdout); }

#if SIGNS

int mldsa_keypair_internal(uint8_t *, uint8_t *, const uint8_t *);
int mldsa_signature_internal(uint8_t *, const uint8_t *, size_t, const uint8_t *, size_t,
                             const uint8_t *, const uint8_t *, int);
int mldsa_verify_internal(const uint8_t *, const uint8_t *, size_t, const uint8_t *, size_t,
                          const uint8_t *, int);

enum { SeedBytes = 32 };
#define makeKeys mldsa_keypair_internal

static void useKeys(void) {
  uint8_t *message = coins + 32, *seed = coins + 64;
  if (includes("sign")) {
    get(secret, sizeof secret);
    get(message, 64);
    require(mldsa_signature_internal(text, message, 32, NULL, 0, seed, secret, 0) == 0);
    put(text, sizeof text);
  }
  if (includes("verify")) {
    get(key, sizeof key);
    get(text, sizeof text);
    get(message, 32);
    putchar(mldsa_verify_internal(text, message, 32, NULL, 0, key, 0) == 0);
  }
}

#else

int mlkem_keypair_derand(uint8_t *, uint8_t *, const uint8_t *);
int mlkem_enc_derand(uint8_t *, uint8_t *, const uint8_t *, const uint8_t *);
int mlkem_dec(uint8_t *, const uint8_t *, const uint8_t *);

enum { SeedBytes = 64 };
#define makeKeys mlkem_keypair_derand

static void useKeys(void) {
  uint8_t shared[32];
  if (includes("encapsulate")) {
    get(key, sizeof key);
    get(coins + 64, 32);
    require(mlkem_enc_derand(text, shared, key, coins + 64) == 0);
    put(text, sizeof text);
    put(shared, sizeof shared);
  }
  if (includes("decapsulate")) {
    get(text, sizeof text);
    get(secret, sizeof secret);
    require(mlkem_dec(shared, text, secret) == 0);
    put(shared, sizeof shared);
  }
}

#endif

int main(int argc, char **argv) {
  require(argc == 2);
  operation = argv[1];
  require(!is("all") || fread(coins, 1, sizeof coins, stdin) == sizeof coins);
  if (includes("keys")) {
    get(coins, SeedBytes);
    require(makeKeys(key, secret, coins) == 0);
    put(key, sizeof key);
    put(secret, sizeof secret);
  }
  useKeys();
#define X(symbol) require(!is("all") || symbol##_calls != 0);
  KERNELS
  return 0;
}

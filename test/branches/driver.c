/* A whole program for qemu: reads two arrays, runs the kernel, and writes its result. */

#include <stddef.h>

enum { Bytes = 128 };

int test_k(void *out, const void *a, const void *b);

#if defined(__riscv)
enum { Read = 63, Write = 64, Exit = 93 };
#define REGISTERS(number, first, second, third)                                                    \
  register long number __asm__("a7"), first __asm__("a0"), second __asm__("a1"), third __asm__("a2")
#define TRAP "ecall"
#else
enum { Read = 3, Write = 4, Exit = 1 };
#define REGISTERS(number, first, second, third)                                                    \
  register long number __asm__("r7"), first __asm__("r0"), second __asm__("r1"), third __asm__("r2")
#define TRAP "svc 0"
#endif

static void ask(long call, long file, void *buffer, long bytes) {
  REGISTERS(number, first, second, third);
  number = call, first = file, second = (long)buffer, third = bytes;
  __asm__ volatile(TRAP : "+r"(number), "+r"(first) : "r"(second), "r"(third) : "memory", "cc");
}

void start(void) {
  static _Alignas(4) char in[2][Bytes], out[Bytes];
  ask(Read, 0, in, sizeof in);
  test_k(out, in[0], in[1]);
  ask(Write, 1, out, sizeof out);
  ask(Exit, 0, NULL, 0);
}

/* Compilers call these to copy and clear structures. */

void *memcpy(void *to, const void *from, size_t bytes) {
  for (size_t i = 0; i < bytes; ++i)
    ((volatile char *)to)[i] = ((const char *)from)[i];
  return to;
}

void *memset(void *to, int value, size_t bytes) {
  for (size_t i = 0; i < bytes; ++i)
    ((volatile char *)to)[i] = (char)value;
  return to;
}

/* A whole program for qemu: reads two arrays, runs the kernel, and writes its result. */

#include <stddef.h>

enum { Bytes = 128 };

int test_k(void *out, const void *a, const void *b);

/* A system call of Linux. */
void ask(long file, void *buffer, long bytes, long call);

#ifdef __riscv
enum { Read = 63, Write = 64, Exit = 93 };
__asm__(".text\nask: mv a7, a3; ecall; ret");
#else
enum { Read = 3, Write = 4, Exit = 1 };
__asm__(".text\n.thumb_func\nask: push {r7, lr}; mov r7, r3; svc 0; pop {r7, pc}");
#endif

void start(void) {
  static _Alignas(4) char in[2][Bytes], out[Bytes];
  ask(0, in, sizeof in, Read);
  test_k(out, in[0], in[1]);
  ask(1, out, sizeof out, Write);
  ask(0, NULL, 0, Exit);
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

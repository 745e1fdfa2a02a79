/* Runs `KERNEL` on two sets of inputs, and prints how many bytes of the dead stack and of the
 * registers then differ. */

#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { Words = 4096, StackBytes = 1 << 17, StateBytes = 1 << 14, Scratch = 9 };
/* The parts of the processor's state that hold vectors and masks, for xsave. */
enum { VectorState = 0xe6 };

struct Leftovers {
  _Alignas(64) unsigned char stack[StackBytes];
  unsigned char vectors[StateBytes];
  uint64_t scratch[Scratch];
};

static struct Leftovers now, first;
static WORD out[Words], a[Words], b[Words];

void KERNEL(void);

/* The kernel runs on `now.stack`, and nothing else does. */
static void run(void) {
  void *to = out, *left = a, *right = b;
  __asm__ volatile("mov %%rsp, %%r12; mov %[top], %%rsp; call *%[kernel]; mov %%r12, %%rsp\n"
                   "mov %%rax, 0(%[saved]); mov %%rcx, 8(%[saved]); mov %%rdx, 16(%[saved])\n"
                   "mov %%rsi, 24(%[saved]); mov %%rdi, 32(%[saved]); mov %%r8, 40(%[saved])\n"
                   "mov %%r9, 48(%[saved]); mov %%r10, 56(%[saved]); mov %%r11, 64(%[saved])\n"
                   "mov %[parts], %%eax; xor %%edx, %%edx; xsave %c[back](%[saved])"
                   : "+D"(to), "+S"(left), "+d"(right)
                   : [top] "r"(now.vectors), [kernel] "r"(KERNEL), [saved] "b"(now.scratch),
                     [parts] "i"(VectorState), [back] "i"(-StateBytes)
                   : "rax", "rcx", "r8", "r9", "r10", "r11", "r12", "memory", "cc", "xmm0", "xmm1",
                     "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10",
                     "xmm11", "xmm12", "xmm13", "xmm14", "xmm15");
}

static size_t differences(const void *x, const void *y, size_t bytes) {
  size_t count = 0;
  for (size_t i = 0; i < bytes; ++i)
    count += ((const unsigned char *)x)[i] != ((const unsigned char *)y)[i];
  return count;
}

/* The last two trials are compared. In the first, a dispatcher also asks the processor. */
int main(void) {
  static volatile int trial;
  static uint32_t state = 1;
  for (trial = 0; trial < 3; ++trial) {
    first = now;
    memset(&now, 0, sizeof now);
    for (size_t i = 0; i < Words; ++i) {
      a[i] = (WORD)((state = state * 1664525 + 1013904223) >> 24);
      b[i] = (WORD)((state = state * 1664525 + 1013904223) >> 24);
    }
    run();
  }
  printf("stack %zu, registers %zu\n", differences(first.stack, now.stack, StackBytes),
         differences(first.vectors, now.vectors, StateBytes) +
             differences(first.scratch, now.scratch, sizeof now.scratch));
  return 0;
}

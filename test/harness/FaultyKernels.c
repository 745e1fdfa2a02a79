/* Kernels with one fault each. A check that passes these would pass anything. */

#include <stdint.h>

/* `volatile` keeps the optimiser from mending the faults. */
typedef volatile uint16_t Word;

void faulty_branch(Word *out, const Word *a) {
  if (a[0] > 48)
    out[0] = 0;
}

void faulty_address(Word *out, const Word *a) { out[0] = a[a[0] & 15]; }

void faulty_division(Word *out, const Word *a) { out[0] = a[0] % (a[1] | 1); }

void faulty_overrun(Word *out, const Word *a) { out[15] = a[16]; }

void faulty_underrun(Word *out, const Word *a) { out[-1] = a[0]; }

void faulty_stack(Word *out, const Word *a) {
  Word spill[500];
  for (int i = 0; i < 500; ++i)
    spill[i] = a[i & 15];
  out[0] = spill[0];
}

/* It does nothing, which also makes it the zero for measuring stack use. */
void faulty_idle(void) {}

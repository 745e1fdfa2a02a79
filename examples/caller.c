/* Multiplies two ML-KEM polynomials with generated kernels, and checks the result.
 *
 *     bfly compile mlkem.bfly -o mlkem.o -o mlkem.h
 *     cc -I. -I../runtime/include caller.c ../runtime/cpu.c ../runtime/reference.c mlkem.o
 */

#include "bfly/cpu.h"
#include "bfly/reference.h"
#include "mlkem.h"

#include <stdio.h>

#define Q 3329
#define N 256

int main(void) {
#ifdef __x86_64__
  if (!(bfly_cpu_features() & BFLY_CPU_AVX2)) {
    fputs("These kernels need a CPU with AVX2.\n", stderr);
    return 1;
  }
#endif

  /* The header states each kernel's input range. Here it is 0..Q-1. */
  int16_t a[N], b[N];
  int32_t wideA[N], wideB[N], expected[N];
  for (int i = 0; i < N; ++i) {
    wideA[i] = a[i] = (int16_t)(i * i % Q);
    wideB[i] = b[i] = (int16_t)(Q - 1 - 13 * i);
  }
  bfly_negacyclic_product(expected, wideA, wideB, N, Q);

  int16_t product[N];
  mlkem_polymul(product, a, b);

  /* The same in steps, for when a transformed operand is used again. Kernels may work in place. */
  mlkem_ntt(a, a);
  mlkem_ntt(b, b);
  mlkem_basemul(a, a, b);
  mlkem_intt(a, a);

  for (int i = 0; i < N; ++i)
    if (product[i] != expected[i] || a[i] != expected[i]) {
      fprintf(stderr, "Coefficient %d is %d and %d, not %d.\n", i, product[i], a[i],
              (int)expected[i]);
      return 1;
    }
  printf("a * b = %d + %d x + %d x^2 + ..., as the reference product says.\n", product[0],
         product[1], product[2]);
  return 0;
}

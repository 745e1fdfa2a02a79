// Stands between the self-test and the kernels of forms.bfly, and spoils a result.

#include <stdint.h>

enum { Q = 3457, N = 96 };

void __real_forms_ntt(int16_t *out, const int16_t *a);
int __real_forms_invert(int16_t *out, const int16_t *a);

void __wrap_forms_ntt(int16_t *out, const int16_t *a) {
  __real_forms_ntt(out, a);
  out[2 * N - 1] ^= FAULT == 5;
}

int __wrap_forms_invert(int16_t *out, const int16_t *a) {
  const int flag = __real_forms_invert(out, a);
  if (FAULT == 1)
    out[N - 1] += out[N - 1] < 0 ? 1 : -1;
  if (FAULT == 2)
    out[N - 1] += 3 * Q;
  if (FAULT == 3)
    out[N] = 0;
  return FAULT == 4 ? 0 : flag;
}

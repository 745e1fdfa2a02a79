/* Tells which generated kernels can run here. */

#ifndef BFLY_CPU_H
#define BFLY_CPU_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define BFLY_CPU_AVX2 1u
/* AVX-512 F, BW and VL, and AVX2 as well. */
#define BFLY_CPU_AVX512 2u

/* The BFLY_CPU_ flags that both the CPU and the operating system support, and 0 on anything but
 * x86. It keeps no state, and a virtual machine traps CPUID, so ask once and keep the answer. */
unsigned bfly_cpu_features(void);

/* The same from registers that the caller has read: ECX of CPUID leaf 1, EBX of leaf 7 (0 where
 * that leaf is absent), and the low half of XCR0 (0 where OSXSAVE is clear). */
unsigned bfly_cpu_decode(uint32_t leaf1Ecx, uint32_t leaf7Ebx, uint32_t xcr0);

#ifdef __cplusplus
}
#endif

#endif

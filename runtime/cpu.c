#include "bfly/cpu.h"

#define LEAF1_OSXSAVE (UINT32_C(1) << 27)
#define LEAF1_AVX (UINT32_C(1) << 28)

#define LEAF7_AVX2 (UINT32_C(1) << 5)
#define LEAF7_AVX512F (UINT32_C(1) << 16)
#define LEAF7_AVX512BW (UINT32_C(1) << 30)
#define LEAF7_AVX512VL (UINT32_C(1) << 31)

/* The registers that the operating system saves at a context switch. An instruction that touches
 * any others is illegal, whatever CPUID says of it. */
#define XCR0_XMM_YMM UINT32_C(0x06)
#define XCR0_MASKS_ZMM UINT32_C(0xe0)

static int hasAll(uint32_t bits, uint32_t wanted) { return (bits & wanted) == wanted; }

unsigned bfly_cpu_decode(uint32_t leaf1Ecx, uint32_t leaf7Ebx, uint32_t xcr0) {
  if (!hasAll(leaf1Ecx, LEAF1_OSXSAVE | LEAF1_AVX) || !hasAll(leaf7Ebx, LEAF7_AVX2) ||
      !hasAll(xcr0, XCR0_XMM_YMM))
    return 0;
  if (!hasAll(leaf7Ebx, LEAF7_AVX512F | LEAF7_AVX512BW | LEAF7_AVX512VL) ||
      !hasAll(xcr0, XCR0_MASKS_ZMM))
    return BFLY_CPU_AVX2;
  return BFLY_CPU_AVX2 | BFLY_CPU_AVX512;
}

#if defined(_MSC_VER) && !defined(__clang__) && (defined(_M_X64) || defined(_M_IX86))

#include <intrin.h>

unsigned bfly_cpu_features(void) {
  int leaf0[4], leaf1[4], leaf7[4];
  __cpuidex(leaf0, 0, 0);
  __cpuidex(leaf1, 1, 0);
  /* XGETBV is itself illegal without OSXSAVE. */
  if (leaf0[0] < 7 || !hasAll((uint32_t)leaf1[2], LEAF1_OSXSAVE))
    return 0;
  __cpuidex(leaf7, 7, 0);
  return bfly_cpu_decode((uint32_t)leaf1[2], (uint32_t)leaf7[1], (uint32_t)_xgetbv(0));
}

#elif defined(__x86_64__) || defined(__i386__)

#include <cpuid.h>

unsigned bfly_cpu_features(void) {
  unsigned eax, ebx, ecx, edx, leaf1Ecx, leaf7Ebx, xcr0;
  /* XGETBV is itself illegal without OSXSAVE. */
  if (!__get_cpuid(1, &eax, &ebx, &leaf1Ecx, &edx) || !hasAll(leaf1Ecx, LEAF1_OSXSAVE) ||
      !__get_cpuid_count(7, 0, &eax, &leaf7Ebx, &ecx, &edx))
    return 0;
  __asm__ volatile("xgetbv" : "=a"(xcr0), "=d"(edx) : "c"(0));
  return bfly_cpu_decode(leaf1Ecx, leaf7Ebx, xcr0);
}

#else

unsigned bfly_cpu_features(void) { return 0; }

#endif

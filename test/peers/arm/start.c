/* A whole program for qemu on a Cortex-M, with no library, which calls KERNEL once, in place. */

void KERNEL(short *out, const short *in);

void start(void) {
  static short words[256];
  KERNEL(words, words);
  /* Linux's exit. */
  __asm__ volatile("movs r0, #0; movs r7, #1; svc 0");
}

/* Runs `kernel` on a stack that is too small, above a guard page and memory of someone else's.
 * Exits 0 if the kernel faults with that memory untouched. */

#include <signal.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

enum { Page = 4096, Beyond = 256 * Page, Stack = 2 * Page, Pattern = 0x5a };

void KERNEL(void *out, const void *a, const void *b);

static unsigned char *memory;
static uint32_t words[1 << 16];

static void onFault(int number) {
  (void)number;
  for (size_t i = 0; i < Beyond; ++i)
    if (memory[i] != Pattern)
      _exit(1);
  _exit(0);
}

static void run(void) { KERNEL(words, words, words); }

int main(void) {
  static char handlerStack[1 << 16];
  const stack_t alternative = {.ss_sp = handlerStack, .ss_size = sizeof handlerStack};
  const struct sigaction action = {.sa_handler = onFault, .sa_flags = SA_ONSTACK};
  sigaltstack(&alternative, NULL);
  sigaction(SIGSEGV, &action, NULL);

  memory =
      mmap(NULL, Beyond + Page + Stack, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  memset(memory, Pattern, Beyond);
  mprotect(memory + Beyond, Page, PROT_NONE);

  ucontext_t caller, small;
  getcontext(&small);
  small.uc_stack = (stack_t){.ss_sp = memory + Beyond + Page, .ss_size = Stack};
  small.uc_link = &caller;
  makecontext(&small, run, 0);
  swapcontext(&caller, &small);
  return 2;
}

/* Calls kernels on inputs that valgrind takes for undefined. It then reports every branch and
 * every address that depends on them, which is every one that would leak a secret.
 *
 * Usage: valgrind bfly-secret-caller LIBRARY... -- SYMBOL... */

#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <valgrind/memcheck.h>

#define MAX_WORDS 8192

typedef void Kernel(void *out, const void *a, const void *b, const void *c);

int main(int argc, char **argv) {
  static uint32_t out[MAX_WORDS], inputs[3][MAX_WORDS];

  int separator = 1;
  while (separator < argc && strcmp(argv[separator], "--") != 0)
    ++separator;
  if (!RUNNING_ON_VALGRIND || separator == 1 || separator >= argc - 1) {
    fputs("usage: valgrind bfly-secret-caller LIBRARY... -- SYMBOL...\n", stderr);
    return 2;
  }

  for (int file = 1; file < separator; ++file)
    for (int symbol = separator + 1; symbol < argc; ++symbol) {
      void *library = dlopen(argv[file], RTLD_NOW);
      Kernel *kernel = library ? (Kernel *)dlsym(library, argv[symbol]) : NULL;
      if (!kernel) {
        fprintf(stderr, "%s\n", dlerror());
        return 2;
      }
      VALGRIND_MAKE_MEM_UNDEFINED(inputs, sizeof inputs);
      kernel(out, inputs[0], inputs[1], inputs[2]);
    }
  return 0;
}

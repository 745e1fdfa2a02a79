/* Calls the kernels of a shared object for a test in another process, so that they can run under an
 * emulator. Emulator.cpp has the other side.
 *
 * A request is a list of blocks: a symbol, and the arrays. Before each come the number of the first
 * block that is the same array, and its length. The reply is the flag, and then the arrays.
 */

#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { MostInputs = 32 };

#define FOUR(array, first)                                                                         \
  (array)[first], (array)[(first) + 1], (array)[(first) + 2], (array)[(first) + 3]
#define SIXTEEN(array, first)                                                                      \
  FOUR(array, first), FOUR(array, (first) + 4), FOUR(array, (first) + 8), FOUR(array, (first) + 12)
#define FOUR_POINTERS void *, void *, void *, void *
#define SIXTEEN_POINTERS FOUR_POINTERS, FOUR_POINTERS, FOUR_POINTERS, FOUR_POINTERS

/* The caller cleans up the stack, so one type serves for any number of inputs. */
typedef int32_t Kernel(void *, SIXTEEN_POINTERS, SIXTEEN_POINTERS);

static void receive(void *bytes, size_t count) {
  if (fread(bytes, 1, count, stdin) != count)
    exit(0);
}

int main(int argc, char **argv) {
  void *library = argc == 2 ? dlopen(argv[1], RTLD_NOW) : NULL;
  while (library) {
    char *blocks[MostInputs + 2] = {0};
    uint32_t count = 0, firsts[MostInputs + 2] = {0}, lengths[MostInputs + 2] = {0};
    receive(&count, sizeof count);
    for (uint32_t i = 0; i < count; ++i) {
      receive(&firsts[i], sizeof firsts[i]);
      receive(&lengths[i], sizeof lengths[i]);
      blocks[i] = firsts[i] < i ? blocks[firsts[i]] : malloc(lengths[i]);
      receive(blocks[i], lengths[i]);
    }
    Kernel *kernel = (Kernel *)dlsym(library, blocks[0]);
    const int32_t flag = kernel(blocks[1], SIXTEEN(blocks, 2), SIXTEEN(blocks, 18));
    fwrite(&flag, sizeof flag, 1, stdout);
    for (uint32_t i = 1; i < count; ++i)
      fwrite(blocks[i], 1, lengths[i], stdout);
    fflush(stdout);
    for (uint32_t i = 0; i < count; ++i)
      free(firsts[i] < i ? NULL : blocks[i]);
  }
  fprintf(stderr, "%s\n", dlerror());
  return 1;
}

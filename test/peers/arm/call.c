/* A whole program for qemu, which calls KERNEL once. A kernel takes one path whatever its words
 * are, so any memory will do for its arrays and its tables. */

enum { Arrays = 4, Bytes = 8192 };

void KERNEL(void *, void *, void *, void *);

int main(void) {
  static _Alignas(64) char arrays[Arrays][Bytes];
  KERNEL(arrays[0], arrays[1], arrays[2], arrays[3]);
  return 0;
}

/* The host that `Engine` describes, for shared libraries. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define MOST_SLICE_BYTES (1 << 21)

static long long nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * 1000000000LL + now.tv_nsec;
}

int main(int argc, char **argv) {
  static _Alignas(64) unsigned char buffer[MOST_SLICE_BYTES];
  int slice_count = atoi(argv[1]), file_count = argc - 2 - slice_count;
  unsigned char *slices[slice_count];
  size_t lengths[slice_count];
  void (*loops[file_count])(const unsigned char *, size_t);
  for (int n = 0; n < slice_count; n++) {
    FILE *file = fopen(argv[2 + n], "rb");
    if (!file) return perror(argv[2 + n]), 1;
    lengths[n] = fread(slices[n] = malloc(MOST_SLICE_BYTES), 1, MOST_SLICE_BYTES, file);
    fclose(file);
  }
  for (int n = 0; n < file_count; n++) {
    void *library = dlopen(argv[2 + slice_count + n], RTLD_NOW | RTLD_LOCAL);
    if (!library || !(loops[n] = dlsym(library, "slice"))) return fprintf(stderr, "%s\n", dlerror()), 1;
  }
  for (int file, slice; scanf("%d %d", &file, &slice) == 2; fflush(stdout)) {
    memcpy(buffer, slices[slice], lengths[slice]);
    long long before = nanoseconds();
    loops[file](buffer, lengths[slice]);
    printf("%lld\n", nanoseconds() - before);
  }
  return 0;
}

#define THREADS 4

static const unsigned char *cases = recorded;
static size_t case_bytes = sizeof recorded;

/* A buffer of exactly this size, so that the address sanitizer sees an access past its end. */
static unsigned char *buffer(size_t misalignment, size_t size) {
  unsigned char *bytes = malloc(misalignment + size + (misalignment + size == 0));
  if (!bytes) abort();
  memset(bytes, 0xa5, misalignment + size);
  return bytes + misalignment;
}

static int agrees(size_t index, const unsigned char *input, size_t length, ptrdiff_t expected, size_t capacity) {
  size_t in_shift = index % 16, out_shift = index / 16 % 16;
  unsigned char *in = buffer(in_shift, length), *out = buffer(out_shift, capacity);
  memcpy(in, input, length);
  ptrdiff_t actual = call(in, length, out, capacity);
  int is_right = actual == expected && memcmp(in, input, length) == 0 &&
                 (actual <= 0 || memcmp(out, input + length, (size_t)actual) == 0);
  for (size_t n = 0; n < out_shift; n++) is_right &= (out - out_shift)[n] == 0xa5;
  free(in - in_shift);
  free(out - out_shift);
  return is_right;
}

static int agrees_with_any_room(size_t index, const unsigned char *input, size_t length, ptrdiff_t expected) {
  if (!IS_STRING) return agrees(index, input, length, expected, ROOM);
  if (expected < 0) return agrees(index, input, length, -1, (length + 1) * ROOM);
  size_t exact = (size_t)expected;
  return agrees(index, input, length, expected, exact + ROOM) && agrees(index, input, length, expected, exact) &&
         (exact == 0 || agrees(index, input, length, -2, exact - 1));
}

typedef struct {
  pthread_t thread;
  size_t first, checked, wrong;
} share_t;

/* A case is the input's length and the output's (-1 for invalid), in 4 bytes each, then the input and the output. */
static void *check(void *argument) {
  share_t *share = argument;
  for (size_t at = 0, index = 0; at < case_bytes; index++) {
    int32_t lengths[2];
    memcpy(lengths, cases + at, 8);
    if (index % THREADS == share->first) {
      share->checked++;
      if (!agrees_with_any_room(index, cases + at + 8, (size_t)lengths[0], lengths[1]) && share->wrong++ == 0)
        fprintf(stderr, "Case %zu differs from the module.\n", index);
    }
    at += 8 + (size_t)lengths[0] + (size_t)(lengths[1] < 0 ? 0 : lengths[1]);
  }
  return NULL;
}

/* An argument names a file of cases to check in place of the recorded ones. */
int main(int argc, char **argv) {
  if (argc > 1) {
    FILE *file = fopen(argv[1], "rb");
    if (!file || fseek(file, 0, SEEK_END) != 0) return perror(argv[1]), 2;
    case_bytes = (size_t)ftell(file);
    unsigned char *bytes = buffer(0, case_bytes);
    cases = bytes;
    rewind(file);
    if (fread(bytes, 1, case_bytes, file) != case_bytes) return perror(argv[1]), 2;
    fclose(file);
  }
  share_t shares[THREADS];
  size_t checked = 0, wrong = 0;
  memset(shares, 0, sizeof shares);
  for (size_t n = 0; n < THREADS; n++) {
    shares[n].first = n;
    if (pthread_create(&shares[n].thread, NULL, check, &shares[n]) != 0) abort();
  }
  for (size_t n = 0; n < THREADS; n++) {
    pthread_join(shares[n].thread, NULL);
    checked += shares[n].checked;
    wrong += shares[n].wrong;
  }
  printf("%zu of %zu cases agree with the module.\n", checked - wrong, checked);
  return wrong > 0 || checked == 0;
}

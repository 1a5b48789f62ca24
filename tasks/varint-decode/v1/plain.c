// The straightforward version: one number a step.

int run(const unsigned char *window, unsigned *out, int left) {
  unsigned value = 0;
  for (int i = 0; i < 5 && i < left; i++) {
    unsigned byte = window[i];
    if (i == 4 && byte > 0x0f) return -1;
    value |= (byte & 0x7f) << 7 * i;
    if (byte < 0x80) {
      out[0] = value;
      return (i + 1) | 4 << 8;
    }
  }
  return -1;
}

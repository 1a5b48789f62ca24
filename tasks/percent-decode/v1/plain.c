// The plain start: one token a step.
#include <stdint.h>

// Negative if the byte is no hex digit.
static int digit(uint8_t byte) {
  if (byte >= '0' && byte <= '9') return byte - '0';
  if (byte >= 'A' && byte <= 'F') return byte - 'A' + 10;
  if (byte >= 'a' && byte <= 'f') return byte - 'a' + 10;
  return -1;
}

int32_t run(const uint8_t *window, uint8_t *out, uint32_t left) {
  if (window[0] != '%') {
    out[0] = window[0];
    return 1 | 1 << 8;
  }
  int high = digit(window[1]);
  int low = digit(window[2]);
  if (left < 3 || high < 0 || low < 0) return -1;
  out[0] = high * 16 + low;
  return 3 | 1 << 8;
}

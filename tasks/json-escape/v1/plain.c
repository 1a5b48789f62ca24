// The plain start: one byte a step.
#include <stdint.h>

static char letter_of(uint8_t byte) {
  switch (byte) {
    case '"': return '"';
    case '\\': return '\\';
    case '\b': return 'b';
    case '\f': return 'f';
    case '\n': return 'n';
    case '\r': return 'r';
    case '\t': return 't';
    default: return 0;
  }
}

int32_t run(const uint8_t *window, uint8_t *out, uint32_t left) {
  uint8_t byte = window[0];
  char letter = letter_of(byte);
  if (letter) {
    out[0] = '\\';
    out[1] = letter;
    return 1 | 2 << 8;
  }
  if (byte < 0x20) {
    __builtin_memcpy(out, "\\u00", 4);
    out[4] = '0' + (byte >> 4);
    out[5] = "0123456789abcdef"[byte & 15];
    return 1 | 6 << 8;
  }
  out[0] = byte;
  return 1 | 1 << 8;
}

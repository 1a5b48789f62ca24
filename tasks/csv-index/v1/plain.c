#include <stdint.h>

void run(const uint8_t *block, uint8_t *out) {
  int in_string = block[0] & 1;
  uint64_t strings = 0, ends = 0;
  for (int i = 0; i < 64; i++) {
    uint8_t c = block[16 + i];
    if (c == '"') in_string = !in_string;
    if (in_string) strings |= (uint64_t)1 << i;
    else if (c == ',' || c == '\n') ends |= (uint64_t)1 << i;
  }
  out[0] = in_string;
  uint64_t *masks = (uint64_t *)(out + 16);
  masks[0] = strings;
  masks[1] = ends;
}

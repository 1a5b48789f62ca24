#include <stdint.h>

void run(const uint8_t *block, uint8_t *out) {
  int escaping = block[0] & 1, in_string = block[1] & 1, in_scalar = block[2] & 1;
  uint64_t strings = 0, starts = 0, errors = 0;
  for (int i = 0; i < 64; i++) {
    uint8_t c = block[16 + i];
    uint64_t bit = (uint64_t)1 << i;
    int is_quote = c == '"' && !escaping;
    int is_blank = c == ' ' || c == '\t' || c == '\n' || c == '\r';
    int is_operator = c == '{' || c == '}' || c == '[' || c == ']' || c == ':' || c == ',' || c == 0x0c || c == 0x1a;
    int is_scalar = !is_blank && !is_operator;
    if (!in_string && (is_operator || (is_scalar && !in_scalar))) starts |= bit;
    escaping = c == '\\' && !escaping;
    in_scalar = is_scalar && !is_quote;
    in_string ^= is_quote;
    if (in_string) strings |= bit;
    if (in_string && c < 32) errors |= bit;
  }
  out[0] = escaping;
  out[1] = in_string;
  out[2] = in_scalar;
  uint64_t *masks = (uint64_t *)(out + 16);
  masks[0] = strings;
  masks[1] = starts;
  masks[2] = errors;
}

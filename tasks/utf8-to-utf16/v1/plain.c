// The straightforward version: one character a step.

int run(const unsigned char *window, unsigned short *out, int left) {
  int point = window[0];
  if (point < 0x80) {
    out[0] = point;
    return 1 | 2 << 8;
  }
  int length = point < 0xe0 ? 2 : point < 0xf0 ? 3 : 4;
  if (point < 0xc0 || point > 0xf4 || length > left) return -1;
  point &= 0x7f >> length;
  for (int i = 1; i < length; i++) {
    if ((window[i] & 0xc0) != 0x80) return -1;
    point = point << 6 | (window[i] & 0x3f);
  }
  int least = length == 2 ? 0x80 : length == 3 ? 0x800 : 0x10000;
  if (point < least || point > 0x10ffff || (point >= 0xd800 && point <= 0xdfff)) return -1;
  if (point < 0x10000) {
    out[0] = point;
    return length | 2 << 8;
  }
  out[0] = 0xd800 + ((point - 0x10000) >> 10);
  out[1] = 0xdc00 + (point & 0x3ff);
  return length | 4 << 8;
}

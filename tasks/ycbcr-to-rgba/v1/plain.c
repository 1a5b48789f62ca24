#include <stdint.h>

static uint8_t clamp(int value) {
  return value < 0 ? 0 : value > 255 ? 255 : value;
}

void run(const uint8_t *block, uint8_t *out) {
  for (int pixel = 0; pixel < 32; pixel++) {
    int luma = block[pixel];
    int u = block[32 + pixel] - 128;
    int v = block[64 + pixel] - 128;
    out[4 * pixel] = clamp(luma + ((91881 * v + 32768) >> 16));
    out[4 * pixel + 1] = clamp(luma + ((-22554 * u - 46802 * v + 32768) >> 16));
    out[4 * pixel + 2] = clamp(luma + ((116130 * u + 32768) >> 16));
    out[4 * pixel + 3] = 255;
  }
}

// The formulas of the spec, run for each pixel.

@inline function clamp(v: i32): i32 {
  return min(max(v, 0), 255);
}

// Full-range YCbCr.
function jfif(block: usize, out: usize): void {
  for (let pixel = 0; pixel < 32; pixel++) {
    const x = pixel & 7;
    const y = pixel >> 3;
    const luma = i32(load<u8>(block + 0 + (8 * y + x)));
    const cb = i32(load<u8>(block + 32 + (8 * y + x)));
    const cr = i32(load<u8>(block + 64 + (8 * y + x)));
    const u = cb - 128;
    const v = cr - 128;
    const red = clamp(luma + ((91881 * v + 32768) >> 16));
    const green = clamp(luma + ((-22554 * u - 46802 * v + 32768) >> 16));
    const blue = clamp(luma + ((116130 * u + 32768) >> 16));
    const alpha = 255;
    store<u8>(out + 4 * pixel, red, 0);
    store<u8>(out + 4 * pixel, green, 1);
    store<u8>(out + 4 * pixel, blue, 2);
    store<u8>(out + 4 * pixel, alpha, 3);
  }
}

export function run(block: usize, out: usize): void {
  jfif(block, out);
}

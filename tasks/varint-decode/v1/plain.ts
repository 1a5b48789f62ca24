// The plain start: one token a step.

// Returns the number of bytes written.
function write(out: usize, value: u32): i32 {
  const w = value;
  store<u8>(out + 0, w & 0xff);
  store<u8>(out + 1, (w >> 8) & 0xff);
  store<u8>(out + 2, (w >> 16) & 0xff);
  store<u8>(out + 3, (w >> 24) & 0xff);
  return 4;
}

export function run(at: usize, out: usize, left: u32): i32 {
  const b0: u32 = load<u8>(at + 0);
  const b1: u32 = load<u8>(at + 1);
  const b2: u32 = load<u8>(at + 2);
  const b3: u32 = load<u8>(at + 3);
  const b4: u32 = load<u8>(at + 4);
  // direct
  if (b0 <= 0x7f) {
    const index: u32 = b0;
    const value: u32 = index;
    return 1 | (write(out, value) << 8);
  }
  // Two
  if (left >= 2 && b0 >= 0x80 && b0 <= 0xff && b1 <= 0x7f) {
    const index: u32 = (b0 - 0x80) + b1 * 128;
    const value: u32 = index;
    return 2 | (write(out, value) << 8);
  }
  // Three
  if (left >= 3 && b0 >= 0x80 && b0 <= 0xff && b1 >= 0x80 && b1 <= 0xff && b2 <= 0x7f) {
    const index: u32 = (b0 - 0x80) + (b1 - 0x80) * 128 + b2 * 16384;
    const value: u32 = index;
    return 3 | (write(out, value) << 8);
  }
  // Four
  if (left >= 4 && b0 >= 0x80 && b0 <= 0xff && b1 >= 0x80 && b1 <= 0xff && b2 >= 0x80 && b2 <= 0xff && b3 <= 0x7f) {
    const index: u32 = (b0 - 0x80) + (b1 - 0x80) * 128 + (b2 - 0x80) * 16384 + b3 * 2097152;
    const value: u32 = index;
    return 4 | (write(out, value) << 8);
  }
  // Five
  if (left >= 5 && b0 >= 0x80 && b0 <= 0xff && b1 >= 0x80 && b1 <= 0xff && b2 >= 0x80 && b2 <= 0xff && b3 >= 0x80 && b3 <= 0xff && b4 <= 0x0f) {
    const index: u32 = (b0 - 0x80) + (b1 - 0x80) * 128 + (b2 - 0x80) * 16384 + (b3 - 0x80) * 2097152 + b4 * 268435456;
    const value: u32 = index;
    return 5 | (write(out, value) << 8);
  }
  return -1;
}

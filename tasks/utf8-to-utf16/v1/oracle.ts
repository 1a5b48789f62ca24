// The spec of one token, form by form.

// Returns the number of bytes written.
function write(out: usize, value: u32): i32 {
  if (value < 0x10000) {
    const w = value;
    store<u8>(out + 0, w & 0xff);
    store<u8>(out + 1, (w >> 8) & 0xff);
    return 2;
  }
  const w = value - 0x10000;
  store<u8>(out + 0, (w >> 10) & 0xff);
  store<u8>(out + 1, 0xd8 + ((w >> 18) & 0x03));
  store<u8>(out + 2, w & 0xff);
  store<u8>(out + 3, 0xdc + ((w >> 8) & 0x03));
  return 4;
}

export function run(at: usize, out: usize, left: u32): i32 {
  const b0: u32 = load<u8>(at + 0);
  const b1: u32 = load<u8>(at + 1);
  const b2: u32 = load<u8>(at + 2);
  const b3: u32 = load<u8>(at + 3);
  // direct
  if (b0 <= 0x7f) {
    const index: u32 = b0;
    const value: u32 = index;
    return 1 | (write(out, value) << 8);
  }
  // Two
  if (left >= 2 && b0 >= 0xc2 && b0 <= 0xdf && b1 >= 0x80 && b1 <= 0xbf) {
    const index: u32 = (b0 - 0xc2) * 64 + (b1 - 0x80);
    const value: u32 = 0x80 + index;
    return 2 | (write(out, value) << 8);
  }
  // Three
  if (left >= 3 && b0 >= 0xe0 && b0 <= 0xef && b1 >= 0x80 && b1 <= 0xbf && b2 >= 0x80 && b2 <= 0xbf) {
    const index: u32 = (b0 - 0xe0) * 4096 + (b1 - 0x80) * 64 + (b2 - 0x80);
    if (index < 0x800) return -1;
    const value: u32 = index;
    if (value >= 0xd800 && value <= 0xdfff) return -1;
    return 3 | (write(out, value) << 8);
  }
  // Four
  if (left >= 4 && b0 >= 0xf0 && b0 <= 0xf4 && b1 >= 0x80 && b1 <= 0xbf && b2 >= 0x80 && b2 <= 0xbf && b3 >= 0x80 && b3 <= 0xbf) {
    const index: u32 = (b0 - 0xf0) * 262144 + (b1 - 0x80) * 4096 + (b2 - 0x80) * 64 + (b3 - 0x80);
    if (index < 0x10000) return -1;
    const value: u32 = index;
    if (value >= 0x110000 && value <= 0x13ffff) return -1;
    return 4 | (write(out, value) << 8);
  }
  return -1;
}

// The given: the best step that you know. It scores 0. This one copies up to 16 bytes, or decodes one escape.

// Negative if the byte is no hex digit.
function digit(byte: u32): i32 {
  const letter = (byte | 0x20) - 0x61;
  return byte - 0x30 < 10 ? byte - 0x30 : letter < 6 ? letter + 10 : -1;
}

export function run(window: usize, out: usize, left: u32): i32 {
  const bytes = v128.load(window);
  // The bytes past the string's end can be anything, so the copy stops there too.
  const plain = ctz(i8x16.bitmask(i8x16.eq(bytes, i8x16.splat(0x25))) | (1 << min(left, 16)));
  if (plain > 0) {
    v128.store(out, bytes);
    return plain | (plain << 8);
  }
  const value = (digit(load<u8>(window, 1)) << 4) | digit(load<u8>(window, 2));
  store<u8>(out, value);
  return value < 0 || left < 3 ? -1 : 3 | (1 << 8);
}

// The plain start: one token a step.

// Negative if the byte is no hex digit.
function digit(byte: u32): i32 {
  const letter = (byte | 0x20) - 0x61;
  return byte - 0x30 < 10 ? byte - 0x30 : letter < 6 ? letter + 10 : -1;
}

export function run(window: usize, out: usize, left: u32): i32 {
  const escaped = load<u8>(window) === 0x25;
  const value: i32 = escaped
    ? (digit(load<u8>(window, 1)) << 4) | digit(load<u8>(window, 2))
    : load<u8>(window);
  if (value < 0 || (escaped && left < 3)) return -1;
  store<u8>(out, value);
  return (escaped ? 3 : 1) | (1 << 8);
}

// The spec of one token: the one that starts at `at`, with `left` bytes to the string's end, or 65 if there are more.
// It writes the token's output at `out`, and returns `consumed | written << 8`, with `consumed` at most `left`.
// Only the token's own bytes may decide that, and whether it ends the string: a short last token consumes all of `left`.
const INVALID = -1;

function digit(byte: i32): i32 {
  if (byte >= 0x30 && byte <= 0x39) return byte - 0x30;
  if (byte >= 0x41 && byte <= 0x46) return byte - 0x41 + 10;
  if (byte >= 0x61 && byte <= 0x66) return byte - 0x61 + 10;
  return INVALID;
}

export function run(at: usize, out: usize, left: u32): i32 {
  const first = load<u8>(at);
  if (first !== 0x25) {
    store<u8>(out, first);
    return 1 | (1 << 8);
  }
  if (left < 3) return INVALID;
  const high = digit(load<u8>(at + 1));
  const low = digit(load<u8>(at + 2));
  if (high < 0 || low < 0) return INVALID;
  store<u8>(out, high * 16 + low);
  return 3 | (1 << 8);
}

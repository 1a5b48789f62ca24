// The spec of one token: the one that starts at `at`. It may read only that token's bytes, and none from
// WINDOW_END on. It writes the token's output at `out`, and returns `consumed | written << 8`.
const WINDOW_END: usize = 800;
const INVALID = -1;
// The window ends before the token does.
const INCOMPLETE = -2;

function digit(byte: i32): i32 {
  if (byte >= 0x30 && byte <= 0x39) return byte - 0x30;
  if (byte >= 0x41 && byte <= 0x46) return byte - 0x41 + 10;
  if (byte >= 0x61 && byte <= 0x66) return byte - 0x61 + 10;
  return INVALID;
}

export function run(at: usize, out: usize): i32 {
  const first = load<u8>(at);
  if (first !== 0x25) {
    store<u8>(out, first);
    return 1 | (1 << 8);
  }
  if (at + 3 > WINDOW_END) return INCOMPLETE;
  const high = digit(load<u8>(at + 1));
  const low = digit(load<u8>(at + 2));
  if (high < 0 || low < 0) return INVALID;
  store<u8>(out, high * 16 + low);
  return 3 | (1 << 8);
}

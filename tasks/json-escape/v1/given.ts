// A step takes the token at the window's start, chosen by its first byte, and then copies the plain text that follows,
// up to the next byte that needs work. So the next step starts on that byte. Where tokens come in runs, it takes several.

// The arguments never change, and as constants they fold into the offsets of loads and stores.
const WINDOW: usize = 1344;
const OUT: usize = 1888;

// Each byte's spelling, with its length in the top byte.
const SPELLINGS = memory.data(2048, 8);

const IN_RUNS = memory.data(256);

@inline
function byteAt(offset: u32): u32 {
  return load<u8>(offset, WINDOW);
}

function define(byte: i32, text: u64, length: u64): void {
  store<u64>(SPELLINGS + 8 * byte, text | (length << 56));
}

function defineNumber(byte: i32, prefix: u64, before: i32, radix: i32, least: i32, ten: i32, end: u64): void {
  let text = end;
  let length = end ? 1 : 0;
  for (let rest = byte; rest > 0 || least > 0; rest /= radix, least--, length++)
    text = (text << 8) | <u64>(rest % radix < 10 ? 0x30 + (rest % radix) : ten - 10 + (rest % radix));
  define(byte, prefix | (text << (8 * before)), before + length);
}

// Writes a byte's spelling at an offset in the output, and returns the offset after it.
@inline
function put(to: u32, byte: u32): u32 {
  const entry = load<u64>(byte << 3, SPELLINGS);
  store<u64>(to, entry, OUT);
  return to + <u32>(entry >> 56);
}

export function buildTables(): void {
  for (let n = 0; n < 256; n++) define(n, n, 1);
  define(0x22, 0x225c, 2);
  define(0x0a, 0x6e5c, 2);
  define(0x5c, 0x5c5c, 2);
  define(0x09, 0x745c, 2);
  define(0x0d, 0x725c, 2);
  define(0x0c, 0x665c, 2);
  define(0x08, 0x625c, 2);
  for (let n = 0x00; n <= 0x07; n++) defineNumber(n, 0x3030755c, 4, 16, 2, 0x61, 0x0);
  defineNumber(0x0b, 0x3030755c, 4, 16, 2, 0x61, 0x0);
  for (let n = 0x0e; n <= 0x1f; n++) defineNumber(n, 0x3030755c, 4, 16, 2, 0x61, 0x0);
  for (let n = 0x00; n <= 0x07; n++) store<u8>(IN_RUNS + n, 1);
  store<u8>(IN_RUNS + 0x0b, 1);
  for (let n = 0x0e; n <= 0x1f; n++) store<u8>(IN_RUNS + n, 1);
}

export function run(_window: usize, _out: usize, left: u32): i32 {
  let from: u32 = 0; // The bytes read,
  let to: u32 = 0; // and written.
  to = put(0, byteAt(0));
  from = 1;
  if (load<u8>(byteAt(1), IN_RUNS) && left >= 8) {
    to = put(to, byteAt(1));
    to = put(to, byteAt(2));
    to = put(to, byteAt(3));
    to = put(to, byteAt(4));
    to = put(to, byteAt(5));
    to = put(to, byteAt(6));
    to = put(to, byteAt(7));
    return 8 | (to << 8);
  }

  const stop0 = v128.load8_splat(memory.data<u8>([0x1f]));
  const stop1 = v128.load8_splat(memory.data<u8>([0x22]));
  const stop2 = v128.load8_splat(memory.data<u8>([0x5c]));
  const text0 = v128.load(from, WINDOW + 0);
  v128.store(to, text0, OUT + 0);
  const stops0: u32 = i8x16.bitmask(v128.or(v128.or(i8x16.le_u(text0, stop0), i8x16.eq(text0, stop1)), i8x16.eq(text0, stop2)));
  if (stops0) {
    const plain = ctz(stops0);
    if (plain <= left - from) return from + (to << 8) + 0x101 * plain;
  }
  const text1 = v128.load(from, WINDOW + 16);
  v128.store(to, text1, OUT + 16);
  const stops1: u32 = i8x16.bitmask(v128.or(v128.or(i8x16.le_u(text1, stop0), i8x16.eq(text1, stop1)), i8x16.eq(text1, stop2)));
  const text2 = v128.load(from, WINDOW + 32);
  v128.store(to, text2, OUT + 32);
  const stops2: u32 = i8x16.bitmask(v128.or(v128.or(i8x16.le_u(text2, stop0), i8x16.eq(text2, stop1)), i8x16.eq(text2, stop2)));
  return from + (to << 8) + 0x101 * min(16 + ctz(stops1 | (stops2 << 16)), left - from);
}

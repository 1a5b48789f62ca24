// A long run of direct bytes is converted whole. Otherwise the first other byte chooses a kernel, which works as simdutf and
// Masked VByte do. One bit of each byte makes a key, and the key a row of tables. The row's swizzle puts each token's digits
// in a lane, least significant first, where they are checked and joined. Another swizzle packs the lanes' output.
// A kernel stops before a token that is not its own. `oneToken` has the last word on those that no kernel takes.
//
// Constants are loaded, since the compiler would make a `splat` anew at each use. Each is named for the value of its lanes.

// The arguments never change, and as constants they fold into the offsets of loads and stores.
const WINDOW: usize = 1344;
const OUT: usize = 1888;

const KERNEL = memory.data(256);
const KEYS_Two = memory.data(2048);
const STARTS_Two = memory.data(8 * 64);
const ROWS_Two = memory.data(16 * 64 * 4, 16); // order, low, span, base
const KEYS_Three = memory.data(1024);
const STARTS_Three = memory.data(8 * 16);
const ROWS_Three = memory.data(16 * 16 * 4, 16); // order, low, span, least
const KEYS_Four = memory.data(512);
const STARTS_Four = memory.data(8 * 8);
const ROWS_Four = memory.data(16 * 8 * 4, 16); // order, low, span, least
const PACK_32 = memory.data(16 * 256, 16);
const EXTRA_BYTES = memory.data(256);

export function run(_window: usize, _out: usize, left: i32): i32 {
  const front = v128.load(WINDOW);
  const back = v128.load(WINDOW + 16);
  const high = i8x16.bitmask(front) | (i8x16.bitmask(back) << 16);
  const run = ctz(high);
  if (run >= 10) {
    v128.store(OUT + 0, i16x8.extend_low_i8x16_u(front));
    v128.store(OUT + 16, i16x8.extend_high_i8x16_u(front));
    v128.store(OUT + 32, i16x8.extend_low_i8x16_u(back));
    v128.store(OUT + 48, i16x8.extend_high_i8x16_u(back));
    return min(run, left) * (1 | (2 << 8));
  }
  // The offset is `run` again. Bounded on every input, and not only on this path, it keeps the proof small.
  switch (load<u8>(load<u8>(ctz(high | 0x8000), WINDOW), KERNEL)) {
    case 1: return convertThree(left);
    case 2: return convertFour(left);
  }
  return convertTwo(left);
}

// Direct bytes and Two: 6 tokens a vector, in lanes of 16 bits.
@inline
function convertTwo(left: i32): i32 {
  const x00c0 = v128.load16_splat(memory.data<u16>([0xc0]));
  let taken = 0;
  let written = 0;
  /* Vector 1 */ {
    const bytes = v128.load(taken, WINDOW);
    const row: i32 = load<u8>(i8x16.bitmask(bytes) & 2047, KEYS_Two);
    const order = v128.load(row << 4, ROWS_Two + 0);
    const low = v128.load(row << 4, ROWS_Two + 1024);
    let digits = i8x16.sub(i8x16.swizzle(bytes, order), low);
    const outside = i8x16.sub_sat_u(digits, v128.load(row << 4, ROWS_Two + 2048));
    digits = i8x16.sub(digits, outside); // Narrow operands keep the proof small.
    const indices = i16x8.sub(digits, i16x8.mul(i16x8.shr_u(digits, 8), x00c0));
    const values = i16x8.add(indices, v128.load(row << 4, ROWS_Two + 3072));
    const faults = outside;
    v128.store(written, values, OUT);
    const end = taken + i32(load<u8>(row << 3, STARTS_Two + 6));
    if (i32(v128.any_true(faults)) | i32(end > left)) {
      const count = ctz(i8x16.bitmask(i8x16.ne(faults, i8x16.splat(0))) | i8x16.bitmask(i8x16.ge_s(order, i8x16.splat(i8(left - taken))))) >> 1;
      if (count == 0) return oneToken(WINDOW, OUT, left);
      return (taken + i32(load<u8>((row << 3) + count, STARTS_Two))) | ((written + 2 * count) << 8);
    }
    taken = end;
    written += 12;
  }
  /* Vector 2 */ {
    const bytes = v128.load(taken, WINDOW);
    const row: i32 = load<u8>(i8x16.bitmask(bytes) & 2047, KEYS_Two);
    const order = v128.load(row << 4, ROWS_Two + 0);
    const low = v128.load(row << 4, ROWS_Two + 1024);
    let digits = i8x16.sub(i8x16.swizzle(bytes, order), low);
    const outside = i8x16.sub_sat_u(digits, v128.load(row << 4, ROWS_Two + 2048));
    digits = i8x16.sub(digits, outside); // Narrow operands keep the proof small.
    const indices = i16x8.sub(digits, i16x8.mul(i16x8.shr_u(digits, 8), x00c0));
    const values = i16x8.add(indices, v128.load(row << 4, ROWS_Two + 3072));
    const faults = outside;
    v128.store(written, values, OUT);
    const end = taken + i32(load<u8>(row << 3, STARTS_Two + 6));
    if (i32(v128.any_true(faults)) | i32(end > left)) {
      const count = ctz(i8x16.bitmask(i8x16.ne(faults, i8x16.splat(0))) | i8x16.bitmask(i8x16.ge_s(order, i8x16.splat(i8(left - taken))))) >> 1;
      return (taken + i32(load<u8>((row << 3) + count, STARTS_Two))) | ((written + 2 * count) << 8);
    }
    taken = end;
    written += 12;
  }
  /* Vector 3 */ {
    const bytes = v128.load(taken, WINDOW);
    const row: i32 = load<u8>(i8x16.bitmask(bytes) & 2047, KEYS_Two);
    const order = v128.load(row << 4, ROWS_Two + 0);
    const low = v128.load(row << 4, ROWS_Two + 1024);
    let digits = i8x16.sub(i8x16.swizzle(bytes, order), low);
    const outside = i8x16.sub_sat_u(digits, v128.load(row << 4, ROWS_Two + 2048));
    digits = i8x16.sub(digits, outside); // Narrow operands keep the proof small.
    const indices = i16x8.sub(digits, i16x8.mul(i16x8.shr_u(digits, 8), x00c0));
    const values = i16x8.add(indices, v128.load(row << 4, ROWS_Two + 3072));
    const faults = outside;
    v128.store(written, values, OUT);
    const end = taken + i32(load<u8>(row << 3, STARTS_Two + 6));
    if (i32(v128.any_true(faults)) | i32(end > left)) {
      const count = ctz(i8x16.bitmask(i8x16.ne(faults, i8x16.splat(0))) | i8x16.bitmask(i8x16.ge_s(order, i8x16.splat(i8(left - taken))))) >> 1;
      return (taken + i32(load<u8>((row << 3) + count, STARTS_Two))) | ((written + 2 * count) << 8);
    }
    taken = end;
    written += 12;
  }
  return taken | (written << 8);
}

// Direct bytes and Three: 4 tokens a vector, in lanes of 32 bits.
@inline
function convertThree(left: i32): i32 {
  const x000000c0 = v128.load32_splat(memory.data<u32>([0xc0]));
  const x10000001 = v128.load32_splat(memory.data<u32>([0x10000001]));
  const x0000d800 = v128.load32_splat(memory.data<u32>([0xd800]));
  const x000007ff = v128.load32_splat(memory.data<u32>([0x7ff]));
  const pack = v128.load(memory.data<u8>([0, 1, 4, 5, 8, 9, 12, 13, 0, 0, 0, 0, 0, 0, 0, 0]));
  let taken = 0;
  let written = 0;
  /* Vector 1 */ {
    const bytes = v128.load(taken, WINDOW);
    const row: i32 = load<u8>(i8x16.bitmask(bytes) & 1023, KEYS_Three);
    const order = v128.load(row << 4, ROWS_Three + 0);
    const low = v128.load(row << 4, ROWS_Three + 256);
    let digits = i8x16.sub(i8x16.swizzle(bytes, order), low);
    const outside = i8x16.sub_sat_u(digits, v128.load(row << 4, ROWS_Three + 512));
    const indices = i32x4.dot_i16x8_s(i16x8.sub(digits, i16x8.mul(i16x8.shr_u(digits, 8), x000000c0)), x10000001);
    const values = indices;
    const faults = v128.or(v128.or(outside, i32x4.lt_s(indices, v128.load(row << 4, ROWS_Three + 768))), i32x4.le_u(i32x4.sub(values, x0000d800), x000007ff));
    v128.store(written, i8x16.swizzle(values, pack), OUT);
    const end = taken + i32(load<u8>(row << 3, STARTS_Three + 4));
    if (i32(v128.any_true(faults)) | i32(end > left)) {
      const count = ctz(i8x16.bitmask(i8x16.ne(faults, i8x16.splat(0))) | i8x16.bitmask(i8x16.ge_s(order, i8x16.splat(i8(left - taken))))) >> 2;
      if (count == 0) return oneToken(WINDOW, OUT, left);
      return (taken + i32(load<u8>((row << 3) + count, STARTS_Three))) | ((written + 2 * count) << 8);
    }
    taken = end;
    written += 8;
  }
  /* Vector 2 */ {
    const bytes = v128.load(taken, WINDOW);
    const row: i32 = load<u8>(i8x16.bitmask(bytes) & 1023, KEYS_Three);
    const order = v128.load(row << 4, ROWS_Three + 0);
    const low = v128.load(row << 4, ROWS_Three + 256);
    let digits = i8x16.sub(i8x16.swizzle(bytes, order), low);
    const outside = i8x16.sub_sat_u(digits, v128.load(row << 4, ROWS_Three + 512));
    const indices = i32x4.dot_i16x8_s(i16x8.sub(digits, i16x8.mul(i16x8.shr_u(digits, 8), x000000c0)), x10000001);
    const values = indices;
    const faults = v128.or(v128.or(outside, i32x4.lt_s(indices, v128.load(row << 4, ROWS_Three + 768))), i32x4.le_u(i32x4.sub(values, x0000d800), x000007ff));
    v128.store(written, i8x16.swizzle(values, pack), OUT);
    const end = taken + i32(load<u8>(row << 3, STARTS_Three + 4));
    if (i32(v128.any_true(faults)) | i32(end > left)) {
      const count = ctz(i8x16.bitmask(i8x16.ne(faults, i8x16.splat(0))) | i8x16.bitmask(i8x16.ge_s(order, i8x16.splat(i8(left - taken))))) >> 2;
      return (taken + i32(load<u8>((row << 3) + count, STARTS_Three))) | ((written + 2 * count) << 8);
    }
    taken = end;
    written += 8;
  }
  /* Vector 3 */ {
    const bytes = v128.load(taken, WINDOW);
    const row: i32 = load<u8>(i8x16.bitmask(bytes) & 1023, KEYS_Three);
    const order = v128.load(row << 4, ROWS_Three + 0);
    const low = v128.load(row << 4, ROWS_Three + 256);
    let digits = i8x16.sub(i8x16.swizzle(bytes, order), low);
    const outside = i8x16.sub_sat_u(digits, v128.load(row << 4, ROWS_Three + 512));
    const indices = i32x4.dot_i16x8_s(i16x8.sub(digits, i16x8.mul(i16x8.shr_u(digits, 8), x000000c0)), x10000001);
    const values = indices;
    const faults = v128.or(v128.or(outside, i32x4.lt_s(indices, v128.load(row << 4, ROWS_Three + 768))), i32x4.le_u(i32x4.sub(values, x0000d800), x000007ff));
    v128.store(written, i8x16.swizzle(values, pack), OUT);
    const end = taken + i32(load<u8>(row << 3, STARTS_Three + 4));
    if (i32(v128.any_true(faults)) | i32(end > left)) {
      const count = ctz(i8x16.bitmask(i8x16.ne(faults, i8x16.splat(0))) | i8x16.bitmask(i8x16.ge_s(order, i8x16.splat(i8(left - taken))))) >> 2;
      return (taken + i32(load<u8>((row << 3) + count, STARTS_Three))) | ((written + 2 * count) << 8);
    }
    taken = end;
    written += 8;
  }
  return taken | (written << 8);
}

// Direct bytes and Four: 3 tokens a vector, in lanes of 32 bits.
@inline
function convertFour(left: i32): i32 {
  const x00c000c0 = v128.load32_splat(memory.data<u32>([0xc000c0]));
  const x10000001 = v128.load32_splat(memory.data<u32>([0x10000001]));
  const x00110000 = v128.load32_splat(memory.data<u32>([0x110000]));
  const x0002ffff = v128.load32_splat(memory.data<u32>([0x2ffff]));
  const x00010000 = v128.load32_splat(memory.data<u32>([0x10000]));
  const x000003ff = v128.load32_splat(memory.data<u32>([0x3ff]));
  const x03ff0000 = v128.load32_splat(memory.data<u32>([0x3ff0000]));
  const xdc00d800 = v128.load32_splat(memory.data<u32>([0xdc00d800]));
  const x80000000 = v128.load32_splat(memory.data<u32>([0x80000000]));
  let taken = 0;
  let written = 0;
  /* Vector 1 */ {
    const bytes = v128.load(taken, WINDOW);
    const row: i32 = load<u8>(i8x16.bitmask(bytes) & 511, KEYS_Four);
    const order = v128.load(row << 4, ROWS_Four + 0);
    const low = v128.load(row << 4, ROWS_Four + 128);
    let digits = i8x16.sub(i8x16.swizzle(bytes, order), low);
    const outside = i8x16.sub_sat_u(digits, v128.load(row << 4, ROWS_Four + 256));
    const indices = i32x4.dot_i16x8_s(i16x8.sub(digits, i16x8.mul(i16x8.shr_u(digits, 8), x00c000c0)), x10000001);
    const values = indices;
    const faults = v128.or(v128.or(outside, i32x4.lt_s(indices, v128.load(row << 4, ROWS_Four + 384))), i32x4.le_u(i32x4.sub(values, x00110000), x0002ffff));
    const from1 = i32x4.ge_u(values, x00010000);
    let text = values;
    text = v128.bitselect(v128.or(v128.or(v128.and(i32x4.shr_u(i32x4.sub(values, x00010000), 10), x000003ff), v128.and(i32x4.shl(i32x4.sub(values, x00010000), 16), x03ff0000)), xdc00d800), text, from1);
    const lengths = i16x8.bitmask(v128.and(from1, x80000000)) ^ 0x55;
    v128.store(written, i8x16.swizzle(text, v128.load(lengths << 4, PACK_32)), OUT);
    const end = taken + i32(load<u8>(row << 3, STARTS_Four + 3));
    if (i32(v128.any_true(faults)) | i32(end > left)) {
      const count = ctz(i8x16.bitmask(i8x16.ne(faults, i8x16.splat(0))) | i8x16.bitmask(i8x16.ge_s(order, i8x16.splat(i8(left - taken))))) >> 2;
      if (count == 0) return oneToken(WINDOW, OUT, left);
      return (taken + i32(load<u8>((row << 3) + count, STARTS_Four))) | ((written + count + i32(load<u8>(lengths & ((1 << (2 * count)) - 1), EXTRA_BYTES))) << 8);
    }
    taken = end;
    written += 3 + i32(load<u8>(lengths & ((1 << (2 * 3)) - 1), EXTRA_BYTES));
  }
  /* Vector 2 */ {
    const bytes = v128.load(taken, WINDOW);
    const row: i32 = load<u8>(i8x16.bitmask(bytes) & 511, KEYS_Four);
    const order = v128.load(row << 4, ROWS_Four + 0);
    const low = v128.load(row << 4, ROWS_Four + 128);
    let digits = i8x16.sub(i8x16.swizzle(bytes, order), low);
    const outside = i8x16.sub_sat_u(digits, v128.load(row << 4, ROWS_Four + 256));
    const indices = i32x4.dot_i16x8_s(i16x8.sub(digits, i16x8.mul(i16x8.shr_u(digits, 8), x00c000c0)), x10000001);
    const values = indices;
    const faults = v128.or(v128.or(outside, i32x4.lt_s(indices, v128.load(row << 4, ROWS_Four + 384))), i32x4.le_u(i32x4.sub(values, x00110000), x0002ffff));
    const from1 = i32x4.ge_u(values, x00010000);
    let text = values;
    text = v128.bitselect(v128.or(v128.or(v128.and(i32x4.shr_u(i32x4.sub(values, x00010000), 10), x000003ff), v128.and(i32x4.shl(i32x4.sub(values, x00010000), 16), x03ff0000)), xdc00d800), text, from1);
    const lengths = i16x8.bitmask(v128.and(from1, x80000000)) ^ 0x55;
    v128.store(written, i8x16.swizzle(text, v128.load(lengths << 4, PACK_32)), OUT);
    const end = taken + i32(load<u8>(row << 3, STARTS_Four + 3));
    if (i32(v128.any_true(faults)) | i32(end > left)) {
      const count = ctz(i8x16.bitmask(i8x16.ne(faults, i8x16.splat(0))) | i8x16.bitmask(i8x16.ge_s(order, i8x16.splat(i8(left - taken))))) >> 2;
      return (taken + i32(load<u8>((row << 3) + count, STARTS_Four))) | ((written + count + i32(load<u8>(lengths & ((1 << (2 * count)) - 1), EXTRA_BYTES))) << 8);
    }
    taken = end;
    written += 3 + i32(load<u8>(lengths & ((1 << (2 * 3)) - 1), EXTRA_BYTES));
  }
  /* Vector 3 */ {
    const bytes = v128.load(taken, WINDOW);
    const row: i32 = load<u8>(i8x16.bitmask(bytes) & 511, KEYS_Four);
    const order = v128.load(row << 4, ROWS_Four + 0);
    const low = v128.load(row << 4, ROWS_Four + 128);
    let digits = i8x16.sub(i8x16.swizzle(bytes, order), low);
    const outside = i8x16.sub_sat_u(digits, v128.load(row << 4, ROWS_Four + 256));
    const indices = i32x4.dot_i16x8_s(i16x8.sub(digits, i16x8.mul(i16x8.shr_u(digits, 8), x00c000c0)), x10000001);
    const values = indices;
    const faults = v128.or(v128.or(outside, i32x4.lt_s(indices, v128.load(row << 4, ROWS_Four + 384))), i32x4.le_u(i32x4.sub(values, x00110000), x0002ffff));
    const from1 = i32x4.ge_u(values, x00010000);
    let text = values;
    text = v128.bitselect(v128.or(v128.or(v128.and(i32x4.shr_u(i32x4.sub(values, x00010000), 10), x000003ff), v128.and(i32x4.shl(i32x4.sub(values, x00010000), 16), x03ff0000)), xdc00d800), text, from1);
    const lengths = i16x8.bitmask(v128.and(from1, x80000000)) ^ 0x55;
    v128.store(written, i8x16.swizzle(text, v128.load(lengths << 4, PACK_32)), OUT);
    const end = taken + i32(load<u8>(row << 3, STARTS_Four + 3));
    if (i32(v128.any_true(faults)) | i32(end > left)) {
      const count = ctz(i8x16.bitmask(i8x16.ne(faults, i8x16.splat(0))) | i8x16.bitmask(i8x16.ge_s(order, i8x16.splat(i8(left - taken))))) >> 2;
      return (taken + i32(load<u8>((row << 3) + count, STARTS_Four))) | ((written + count + i32(load<u8>(lengths & ((1 << (2 * count)) - 1), EXTRA_BYTES))) << 8);
    }
    taken = end;
    written += 3 + i32(load<u8>(lengths & ((1 << (2 * 3)) - 1), EXTRA_BYTES));
  }
  return taken | (written << 8);
}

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

function oneToken(at: usize, out: usize, left: u32): i32 {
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

// A form is 8 words: its length, which bits of a key tell it and their values, and its lane in each column of a row.
// A row's number has a digit for the form of each token.
function fillRows(
  forms: usize, count: i32, tokens: i32, laneBytes: i32, columns: i32, keyBits: i32, keys: usize, starts: usize, rows: usize,
): void {
  let rowCount = 1;
  for (let token = 0; token < tokens; token++) rowCount *= count;
  for (let key = 0; key < 1 << keyBits; key++) {
    let row = 0;
    for (let token = 0, at = 0, weight = 1; token < tokens; token++, weight *= count) {
      const seen = ((1 << keyBits) - 1) >> at;
      let form = count - 1;
      while (form > 0 && ((key >> at) ^ load<i32>(forms + 32 * form, 8)) & load<i32>(forms + 32 * form, 4) & seen) form--;
      row += weight * form;
      at += load<i32>(forms + 32 * form);
    }
    store<u8>(keys + key, row);
  }
  for (let row = 0; row < rowCount; row++) {
    v128.store(rows + 16 * row, i8x16.splat(-128));
    for (let token = 0, at = 0, rest = row; token < tokens; token++, rest /= count) {
      const form = forms + 32 * (rest % count);
      for (let column = 0; column < columns; column++)
        for (let n = 0; n < laneBytes; n++) {
          const byte = load<u8>(form + 12 + 4 * column + n) + (column == 0 ? at : 0);
          store<u8>(rows + 16 * (column * rowCount + row) + laneBytes * token + n, byte);
        }
      at += load<i32>(form);
      store<u8>(starts + 8 * row + token + 1, at);
    }
  }
}

// A key has each lane's length less one. Its swizzle keeps so many bytes of each.
function fillPack(table: usize, laneBytes: i32): void {
  for (let key = 0; key < 256; key++) {
    let to = table + 16 * key;
    for (let lane = 0; lane < 16 / laneBytes; lane++)
      for (let n = 0; n <= ((key >> ((lane * laneBytes) / 2)) & (laneBytes - 1)); n++) store<u8>(to++, lane * laneBytes + n);
  }
}

export function buildTables(): void {
  for (let lead = 0xc2; lead <= 0xdf; lead++) store<u8>(KERNEL + lead, 0);
  for (let lead = 0xe0; lead <= 0xef; lead++) store<u8>(KERNEL + lead, 1);
  for (let lead = 0xf0; lead <= 0xf4; lead++) store<u8>(KERNEL + lead, 2);
  fillRows(memory.data<u32>([
    0x01, 0x01, 0x00, 0x80808000, 0x00, 0x7f, 0x00, 0x00,
    0x02, 0x01, 0x01, 0x80800001, 0xc280, 0x1d3f, 0x80, 0x00,
  ]), 2, 6, 2, 4, 11, KEYS_Two, STARTS_Two, ROWS_Two);
  fillRows(memory.data<u32>([
    0x01, 0x01, 0x00, 0x80808000, 0x00, 0x7f, 0x00, 0x00,
    0x03, 0x01, 0x01, 0x80000102, 0xe08080, 0xf3f3f, 0x800, 0x00,
  ]), 2, 4, 4, 4, 10, KEYS_Three, STARTS_Three, ROWS_Three);
  fillRows(memory.data<u32>([
    0x01, 0x01, 0x00, 0x80808000, 0x00, 0x7f, 0x00, 0x00,
    0x04, 0x01, 0x01, 0x10203, 0xf0808080, 0x43f3f3f, 0x10000, 0x00,
  ]), 2, 3, 4, 4, 9, KEYS_Four, STARTS_Four, ROWS_Four);
  fillPack(PACK_32, 4);
  for (let key = 0; key < 256; key++) store<u8>(EXTRA_BYTES + key, popcnt(key) + popcnt(key & 0xaa));
}

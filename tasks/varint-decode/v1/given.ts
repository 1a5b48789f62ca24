// A long run of direct bytes is converted whole. Otherwise the first other byte chooses a kernel, which works as simdutf and
// Masked VByte do. One bit of each byte makes a key, and the key a row of tables. The row's swizzle puts each token's digits
// in a lane, least significant first, where they are checked and joined. Another swizzle packs the lanes' output.
// A kernel stops before a token that is not its own. `oneToken` has the last word on those that no kernel takes.
//
// Constants are loaded, since the compiler would make a `splat` anew at each use. Each is named for the value of its lanes.

// The arguments never change, and as constants they fold into the offsets of loads and stores.
const WINDOW: usize = 1344;
const OUT: usize = 1888;

const KEYS_TwoThreeFour = memory.data(4096);
const STARTS_TwoThreeFour = memory.data(8 * 256);
const ROWS_TwoThreeFour = memory.data(16 * 256 * 3, 16); // order, low, span
const READ_TwoThreeFour = memory.data(4096);
const WRITTEN_TwoThreeFour = memory.data(4096);

export function run(_window: usize, _out: usize, left: i32): i32 {
  const front = v128.load(WINDOW);
  const back = v128.load(WINDOW + 16);
  const high = i8x16.bitmask(front) | (i8x16.bitmask(back) << 16);
  const run = ctz(high);
  if (run >= 10) {
    v128.store(OUT + 0, i32x4.extend_low_i16x8_u(i16x8.extend_low_i8x16_u(front)));
    v128.store(OUT + 16, i32x4.extend_high_i16x8_u(i16x8.extend_low_i8x16_u(front)));
    v128.store(OUT + 32, i32x4.extend_low_i16x8_u(i16x8.extend_high_i8x16_u(front)));
    v128.store(OUT + 48, i32x4.extend_high_i16x8_u(i16x8.extend_high_i8x16_u(front)));
    v128.store(OUT + 64, i32x4.extend_low_i16x8_u(i16x8.extend_low_i8x16_u(back)));
    v128.store(OUT + 80, i32x4.extend_high_i16x8_u(i16x8.extend_low_i8x16_u(back)));
    v128.store(OUT + 96, i32x4.extend_low_i16x8_u(i16x8.extend_high_i8x16_u(back)));
    v128.store(OUT + 112, i32x4.extend_high_i16x8_u(i16x8.extend_high_i8x16_u(back)));
    return min(run, left) * (1 | (4 << 8));
  }
  return convertTwoThreeFour(left, high);
}

// Direct bytes and Two, Three, Four: 4 tokens a vector, in lanes of 32 bits.
@inline
function convertTwoThreeFour(left: i32, high: u32): i32 {
  const x00800080 = v128.load32_splat(memory.data<u32>([0x800080]));
  const x40000001 = v128.load32_splat(memory.data<u32>([0x40000001]));
  const marks = u64(high) | (u64(i8x16.bitmask(v128.load(WINDOW + 32))) << 32);
  let taken = 0;
  let written = 0;
  /* Vector 1 */ {
    const key = i32(marks >> taken) & 4095;
    const row: i32 = load<u8>(key, KEYS_TwoThreeFour);
    const order = v128.load(row << 4, ROWS_TwoThreeFour + 0);
    const digits = i8x16.sub(i8x16.swizzle(v128.load(taken, WINDOW), order), v128.load(row << 4, ROWS_TwoThreeFour + 4096));
    const values = i32x4.dot_i16x8_s(i16x8.sub(digits, i16x8.mul(i16x8.shr_u(digits, 8), x00800080)), x40000001);
    v128.store(written, values, OUT);
    const end = taken + i32(load<u8>(key, READ_TwoThreeFour));
    if (end > left) {
      const faults = i8x16.sub_sat_u(digits, v128.load(row << 4, ROWS_TwoThreeFour + 8192));
      const count = ctz(i8x16.bitmask(i8x16.ne(faults, i8x16.splat(0))) | i8x16.bitmask(i8x16.ge_s(order, i8x16.splat(i8(left - taken))))) >> 2;
      if (count == 0) return oneToken(WINDOW, OUT, left);
      return (taken + i32(load<u8>((row << 3) + count, STARTS_TwoThreeFour))) | ((written + 4 * count) << 8);
    }
    taken = end;
    written += i32(load<u8>(key, WRITTEN_TwoThreeFour));
  }
  /* Vector 2 */ {
    const key = i32(marks >> taken) & 4095;
    const row: i32 = load<u8>(key, KEYS_TwoThreeFour);
    const order = v128.load(row << 4, ROWS_TwoThreeFour + 0);
    const digits = i8x16.sub(i8x16.swizzle(v128.load(taken, WINDOW), order), v128.load(row << 4, ROWS_TwoThreeFour + 4096));
    const values = i32x4.dot_i16x8_s(i16x8.sub(digits, i16x8.mul(i16x8.shr_u(digits, 8), x00800080)), x40000001);
    v128.store(written, values, OUT);
    const end = taken + i32(load<u8>(key, READ_TwoThreeFour));
    if (end > left) {
      const faults = i8x16.sub_sat_u(digits, v128.load(row << 4, ROWS_TwoThreeFour + 8192));
      const count = ctz(i8x16.bitmask(i8x16.ne(faults, i8x16.splat(0))) | i8x16.bitmask(i8x16.ge_s(order, i8x16.splat(i8(left - taken))))) >> 2;
      return (taken + i32(load<u8>((row << 3) + count, STARTS_TwoThreeFour))) | ((written + 4 * count) << 8);
    }
    taken = end;
    written += i32(load<u8>(key, WRITTEN_TwoThreeFour));
  }
  /* Vector 3 */ {
    const key = i32(marks >> taken) & 4095;
    const row: i32 = load<u8>(key, KEYS_TwoThreeFour);
    const order = v128.load(row << 4, ROWS_TwoThreeFour + 0);
    const digits = i8x16.sub(i8x16.swizzle(v128.load(taken, WINDOW), order), v128.load(row << 4, ROWS_TwoThreeFour + 4096));
    const values = i32x4.dot_i16x8_s(i16x8.sub(digits, i16x8.mul(i16x8.shr_u(digits, 8), x00800080)), x40000001);
    v128.store(written, values, OUT);
    const end = taken + i32(load<u8>(key, READ_TwoThreeFour));
    if (end > left) {
      const faults = i8x16.sub_sat_u(digits, v128.load(row << 4, ROWS_TwoThreeFour + 8192));
      const count = ctz(i8x16.bitmask(i8x16.ne(faults, i8x16.splat(0))) | i8x16.bitmask(i8x16.ge_s(order, i8x16.splat(i8(left - taken))))) >> 2;
      return (taken + i32(load<u8>((row << 3) + count, STARTS_TwoThreeFour))) | ((written + 4 * count) << 8);
    }
    taken = end;
    written += i32(load<u8>(key, WRITTEN_TwoThreeFour));
  }
  /* Vector 4 */ {
    const key = i32(marks >> taken) & 4095;
    const row: i32 = load<u8>(key, KEYS_TwoThreeFour);
    const order = v128.load(row << 4, ROWS_TwoThreeFour + 0);
    const digits = i8x16.sub(i8x16.swizzle(v128.load(taken, WINDOW), order), v128.load(row << 4, ROWS_TwoThreeFour + 4096));
    const values = i32x4.dot_i16x8_s(i16x8.sub(digits, i16x8.mul(i16x8.shr_u(digits, 8), x00800080)), x40000001);
    v128.store(written, values, OUT);
    const end = taken + i32(load<u8>(key, READ_TwoThreeFour));
    if (end > left) {
      const faults = i8x16.sub_sat_u(digits, v128.load(row << 4, ROWS_TwoThreeFour + 8192));
      const count = ctz(i8x16.bitmask(i8x16.ne(faults, i8x16.splat(0))) | i8x16.bitmask(i8x16.ge_s(order, i8x16.splat(i8(left - taken))))) >> 2;
      return (taken + i32(load<u8>((row << 3) + count, STARTS_TwoThreeFour))) | ((written + 4 * count) << 8);
    }
    taken = end;
    written += i32(load<u8>(key, WRITTEN_TwoThreeFour));
  }
  return taken | (written << 8);
}

// Returns the number of bytes written.
function write(out: usize, value: u32): i32 {
  const w = value;
  store<u8>(out + 0, w & 0xff);
  store<u8>(out + 1, (w >> 8) & 0xff);
  store<u8>(out + 2, (w >> 16) & 0xff);
  store<u8>(out + 3, (w >> 24) & 0xff);
  return 4;
}

function oneToken(at: usize, out: usize, left: u32): i32 {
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

export function buildTables(): void {
  fillRows(memory.data<u32>([
    0x01, 0x01, 0x00, 0x80808000, 0x00, 0x7f, 0x00, 0x00,
    0x02, 0x03, 0x01, 0x80800100, 0x80, 0x7f7f, 0x00, 0x00,
    0x03, 0x07, 0x03, 0x80020100, 0x8080, 0x7f7f7f, 0x00, 0x00,
    0x04, 0x0f, 0x07, 0x3020100, 0x808080, 0x7f7f7f7f, 0x00, 0x00,
  ]), 4, 4, 4, 3, 12, KEYS_TwoThreeFour, STARTS_TwoThreeFour, ROWS_TwoThreeFour);
  for (let key = 0; key < 4096; key++) {
    let read = 0;
    let count = 0;
    for (; count < 4; count++) {
      const length = 1 + ctz(~(key >> read));
      if (length > 4 || read + length > 12) break;
      read += length;
    }
    store<u8>(READ_TwoThreeFour + key, count > 0 ? read : 0x80);
    store<u8>(WRITTEN_TwoThreeFour + key, 4 * count);
  }
}

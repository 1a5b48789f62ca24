// A row is one vector of 16-bit lanes for each sample. Rows are unrolled, and share their constants.

@inline function lowPairs(a: v128, b: v128): v128 {
  return v128.shuffle<u16>(a, b, 0, 8, 1, 9, 2, 10, 3, 11);
}

@inline function highPairs(a: v128, b: v128): v128 {
  return v128.shuffle<u16>(a, b, 4, 12, 5, 13, 6, 14, 7, 15);
}

@inline function descale(low: v128, high: v128, bias: v128, count: i32): v128 {
  return i16x8.narrow_i32x4_s(i32x4.shr_s(i32x4.add(low, bias), count), i32x4.shr_s(i32x4.add(high, bias), count));
}

@inline function storePixels(out: usize, first: v128, second: v128, third: v128, fourth: v128): void {
  const a = i8x16.narrow_i16x8_u(first, second);
  const b = i8x16.narrow_i16x8_u(third, fourth);
  v128.store(out, i8x16.shuffle(a, b, 0, 8, 16, 24, 1, 9, 17, 25, 2, 10, 18, 26, 3, 11, 19, 27));
  v128.store(out, i8x16.shuffle(a, b, 4, 12, 20, 28, 5, 13, 21, 29, 6, 14, 22, 30, 7, 15, 23, 31), 16);
}

// Full-range YCbCr.
@inline function jfifRow(out: usize, luma: v128, cb: v128, cr: v128, all128: v128, all22970: v128, k2: v128, k3: v128, all29033: v128, all255: v128): void {
  const u = i16x8.sub(cb, all128);
  const v = i16x8.sub(cr, all128);
  const red = i16x8.add(luma, i16x8.q15mulr_sat_s(i16x8.add(v, v), all22970));
  const green = i16x8.add(luma, descale(i32x4.dot_i16x8_s(lowPairs(u, v), k2), i32x4.dot_i16x8_s(highPairs(u, v), k2), k3, 15));
  const blue = i16x8.add(luma, i16x8.q15mulr_sat_s(i16x8.add(u, u), all29033));
  const alpha = all255;
  storePixels(out, red, green, blue, alpha);
}

@inline function jfif(block: usize, out: usize): void {
  const all128 = v128.load16_splat(memory.data<i16>([128]));
  const all22970 = v128.load16_splat(memory.data<i16>([22970]));
  const k2 = v128.load(memory.data<i16>([-11277, -23401, -11277, -23401, -11277, -23401, -11277, -23401], 16));
  const k3 = v128.load32_splat(memory.data<i32>([16384]));
  const all29033 = v128.load16_splat(memory.data<i16>([29033]));
  const all255 = v128.load16_splat(memory.data<i16>([255]));
  const bytes_0 = v128.load8x8_u(block, 0);
  const bytes_1 = v128.load8x8_u(block, 32);
  const bytes_2 = v128.load8x8_u(block, 64);
  jfifRow(out, bytes_0, bytes_1, bytes_2, all128, all22970, k2, k3, all29033, all255);
  const bytes_3 = v128.load8x8_u(block, 8);
  const bytes_4 = v128.load8x8_u(block, 40);
  const bytes_5 = v128.load8x8_u(block, 72);
  jfifRow(out + 32, bytes_3, bytes_4, bytes_5, all128, all22970, k2, k3, all29033, all255);
  const bytes_6 = v128.load8x8_u(block, 16);
  const bytes_7 = v128.load8x8_u(block, 48);
  const bytes_8 = v128.load8x8_u(block, 80);
  jfifRow(out + 64, bytes_6, bytes_7, bytes_8, all128, all22970, k2, k3, all29033, all255);
  const bytes_9 = v128.load8x8_u(block, 24);
  const bytes_10 = v128.load8x8_u(block, 56);
  const bytes_11 = v128.load8x8_u(block, 88);
  jfifRow(out + 96, bytes_9, bytes_10, bytes_11, all128, all22970, k2, k3, all29033, all255);
}

export function run(block: usize, out: usize): void {
  jfif(block, out);
}

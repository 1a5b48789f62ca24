// Fields come out by constant shifts. A mode with a palette makes it once for the block, in scratch memory,
// and mixes colours in 16-bit lanes.

const SCRATCH: usize = 0;

const SHAPES_OF_3: StaticArray<i32> = [
  0, 0, 1, 1, 0, 0, 1, 1, 0, 2, 2, 1, 2, 2, 2, 2,
  0, 0, 0, 1, 0, 0, 1, 1, 2, 2, 1, 1, 2, 2, 2, 1,
  0, 0, 0, 0, 2, 0, 0, 1, 2, 2, 1, 1, 2, 2, 1, 1,
  0, 2, 2, 2, 0, 0, 2, 2, 0, 0, 1, 1, 0, 1, 1, 1,
  0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 2, 2, 1, 1, 2, 2,
  0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 2, 2, 0, 0, 2, 2,
  0, 0, 2, 2, 0, 0, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1,
  0, 0, 1, 1, 0, 0, 1, 1, 2, 2, 1, 1, 2, 2, 1, 1,
  0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2,
  0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2,
  0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 2,
  0, 0, 1, 2, 0, 0, 1, 2, 0, 0, 1, 2, 0, 0, 1, 2,
  0, 1, 1, 2, 0, 1, 1, 2, 0, 1, 1, 2, 0, 1, 1, 2,
  0, 1, 2, 2, 0, 1, 2, 2, 0, 1, 2, 2, 0, 1, 2, 2,
  0, 0, 1, 1, 0, 1, 1, 2, 1, 1, 2, 2, 1, 2, 2, 2,
  0, 0, 1, 1, 2, 0, 0, 1, 2, 2, 0, 0, 2, 2, 2, 0,
  0, 0, 0, 1, 0, 0, 1, 1, 0, 1, 1, 2, 1, 1, 2, 2,
  0, 1, 1, 1, 0, 0, 1, 1, 2, 0, 0, 1, 2, 2, 0, 0,
  0, 0, 0, 0, 1, 1, 2, 2, 1, 1, 2, 2, 1, 1, 2, 2,
  0, 0, 2, 2, 0, 0, 2, 2, 0, 0, 2, 2, 1, 1, 1, 1,
  0, 1, 1, 1, 0, 1, 1, 1, 0, 2, 2, 2, 0, 2, 2, 2,
  0, 0, 0, 1, 0, 0, 0, 1, 2, 2, 2, 1, 2, 2, 2, 1,
  0, 0, 0, 0, 0, 0, 1, 1, 0, 1, 2, 2, 0, 1, 2, 2,
  0, 0, 0, 0, 1, 1, 0, 0, 2, 2, 1, 0, 2, 2, 1, 0,
  0, 1, 2, 2, 0, 1, 2, 2, 0, 0, 1, 1, 0, 0, 0, 0,
  0, 0, 1, 2, 0, 0, 1, 2, 1, 1, 2, 2, 2, 2, 2, 2,
  0, 1, 1, 0, 1, 2, 2, 1, 1, 2, 2, 1, 0, 1, 1, 0,
  0, 0, 0, 0, 0, 1, 1, 0, 1, 2, 2, 1, 1, 2, 2, 1,
  0, 0, 2, 2, 1, 1, 0, 2, 1, 1, 0, 2, 0, 0, 2, 2,
  0, 1, 1, 0, 0, 1, 1, 0, 2, 0, 0, 2, 2, 2, 2, 2,
  0, 0, 1, 1, 0, 1, 2, 2, 0, 1, 2, 2, 0, 0, 1, 1,
  0, 0, 0, 0, 2, 0, 0, 0, 2, 2, 1, 1, 2, 2, 2, 1,
  0, 0, 0, 0, 0, 0, 0, 2, 1, 1, 2, 2, 1, 2, 2, 2,
  0, 2, 2, 2, 0, 0, 2, 2, 0, 0, 1, 2, 0, 0, 1, 1,
  0, 0, 1, 1, 0, 0, 1, 2, 0, 0, 2, 2, 0, 2, 2, 2,
  0, 1, 2, 0, 0, 1, 2, 0, 0, 1, 2, 0, 0, 1, 2, 0,
  0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 0, 0, 0, 0,
  0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0,
  0, 1, 2, 0, 2, 0, 1, 2, 1, 2, 0, 1, 0, 1, 2, 0,
  0, 0, 1, 1, 2, 2, 0, 0, 1, 1, 2, 2, 0, 0, 1, 1,
  0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 0, 0, 0, 0, 1, 1,
  0, 1, 0, 1, 0, 1, 0, 1, 2, 2, 2, 2, 2, 2, 2, 2,
  0, 0, 0, 0, 0, 0, 0, 0, 2, 1, 2, 1, 2, 1, 2, 1,
  0, 0, 2, 2, 1, 1, 2, 2, 0, 0, 2, 2, 1, 1, 2, 2,
  0, 0, 2, 2, 0, 0, 1, 1, 0, 0, 2, 2, 0, 0, 1, 1,
  0, 2, 2, 0, 1, 2, 2, 1, 0, 2, 2, 0, 1, 2, 2, 1,
  0, 1, 0, 1, 2, 2, 2, 2, 2, 2, 2, 2, 0, 1, 0, 1,
  0, 0, 0, 0, 2, 1, 2, 1, 2, 1, 2, 1, 2, 1, 2, 1,
  0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 2, 2, 2, 2,
  0, 2, 2, 2, 0, 1, 1, 1, 0, 2, 2, 2, 0, 1, 1, 1,
  0, 0, 0, 2, 1, 1, 1, 2, 0, 0, 0, 2, 1, 1, 1, 2,
  0, 0, 0, 0, 2, 1, 1, 2, 2, 1, 1, 2, 2, 1, 1, 2,
  0, 2, 2, 2, 0, 1, 1, 1, 0, 1, 1, 1, 0, 2, 2, 2,
  0, 0, 0, 2, 1, 1, 1, 2, 1, 1, 1, 2, 0, 0, 0, 2,
  0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 2, 2, 2, 2,
  0, 0, 0, 0, 0, 0, 0, 0, 2, 1, 1, 2, 2, 1, 1, 2,
  0, 1, 1, 0, 0, 1, 1, 0, 2, 2, 2, 2, 2, 2, 2, 2,
  0, 0, 2, 2, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 2, 2,
  0, 0, 2, 2, 1, 1, 2, 2, 1, 1, 2, 2, 0, 0, 2, 2,
  0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 1, 1, 2,
  0, 0, 0, 2, 0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 1,
  0, 2, 2, 2, 1, 2, 2, 2, 0, 2, 2, 2, 1, 2, 2, 2,
  0, 1, 0, 1, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2,
  0, 1, 1, 1, 2, 0, 1, 1, 2, 2, 0, 1, 2, 2, 2, 0,
];
const ANCHORS_OF_3: StaticArray<i32> = [
  3, 15, 3, 8, 15, 8, 15, 3, 8, 15, 3, 15, 15, 3, 15, 8,
  8, 15, 8, 15, 6, 15, 6, 15, 6, 15, 5, 15, 3, 15, 3, 8,
  3, 15, 3, 8, 8, 15, 15, 3, 3, 15, 3, 8, 6, 15, 10, 8,
  5, 3, 8, 15, 8, 6, 6, 10, 8, 15, 5, 15, 15, 10, 15, 8,
  8, 15, 15, 3, 3, 15, 5, 10, 6, 10, 10, 8, 8, 9, 15, 10,
  15, 6, 3, 15, 15, 8, 5, 15, 15, 3, 15, 6, 15, 6, 15, 8,
  3, 15, 15, 3, 5, 15, 5, 15, 5, 15, 8, 15, 5, 15, 10, 15,
  5, 15, 10, 15, 8, 15, 13, 15, 15, 3, 12, 15, 3, 15, 3, 8,
];
const SHAPES_OF_2: StaticArray<i32> = [
  0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1,
  0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1,
  0, 1, 1, 1, 0, 1, 1, 1, 0, 1, 1, 1, 0, 1, 1, 1,
  0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 1, 1, 1,
  0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 1,
  0, 0, 1, 1, 0, 1, 1, 1, 0, 1, 1, 1, 1, 1, 1, 1,
  0, 0, 0, 1, 0, 0, 1, 1, 0, 1, 1, 1, 1, 1, 1, 1,
  0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1, 1, 0, 1, 1, 1,
  0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1, 1,
  0, 0, 1, 1, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
  0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 1, 1, 1, 1, 1, 1,
  0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 1, 1,
  0, 0, 0, 1, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
  0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1,
  0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
  0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1,
  0, 0, 0, 0, 1, 0, 0, 0, 1, 1, 1, 0, 1, 1, 1, 1,
  0, 1, 1, 1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0,
  0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 1, 1, 1, 0,
  0, 1, 1, 1, 0, 0, 1, 1, 0, 0, 0, 1, 0, 0, 0, 0,
  0, 0, 1, 1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0,
  0, 0, 0, 0, 1, 0, 0, 0, 1, 1, 0, 0, 1, 1, 1, 0,
  0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 1, 1, 0, 0,
  0, 1, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 0, 1,
  0, 0, 1, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0,
  0, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 1, 0, 0,
  0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0,
  0, 0, 1, 1, 0, 1, 1, 0, 0, 1, 1, 0, 1, 1, 0, 0,
  0, 0, 0, 1, 0, 1, 1, 1, 1, 1, 1, 0, 1, 0, 0, 0,
  0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0,
  0, 1, 1, 1, 0, 0, 0, 1, 1, 0, 0, 0, 1, 1, 1, 0,
  0, 0, 1, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 1, 0, 0,
  0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1,
  0, 0, 0, 0, 1, 1, 1, 1, 0, 0, 0, 0, 1, 1, 1, 1,
  0, 1, 0, 1, 1, 0, 1, 0, 0, 1, 0, 1, 1, 0, 1, 0,
  0, 0, 1, 1, 0, 0, 1, 1, 1, 1, 0, 0, 1, 1, 0, 0,
  0, 0, 1, 1, 1, 1, 0, 0, 0, 0, 1, 1, 1, 1, 0, 0,
  0, 1, 0, 1, 0, 1, 0, 1, 1, 0, 1, 0, 1, 0, 1, 0,
  0, 1, 1, 0, 1, 0, 0, 1, 0, 1, 1, 0, 1, 0, 0, 1,
  0, 1, 0, 1, 1, 0, 1, 0, 1, 0, 1, 0, 0, 1, 0, 1,
  0, 1, 1, 1, 0, 0, 1, 1, 1, 1, 0, 0, 1, 1, 1, 0,
  0, 0, 0, 1, 0, 0, 1, 1, 1, 1, 0, 0, 1, 0, 0, 0,
  0, 0, 1, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 1, 0, 0,
  0, 0, 1, 1, 1, 0, 1, 1, 1, 1, 0, 1, 1, 1, 0, 0,
  0, 1, 1, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0, 1, 1, 0,
  0, 0, 1, 1, 1, 1, 0, 0, 1, 1, 0, 0, 0, 0, 1, 1,
  0, 1, 1, 0, 0, 1, 1, 0, 1, 0, 0, 1, 1, 0, 0, 1,
  0, 0, 0, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 0, 0, 0,
  0, 1, 0, 0, 1, 1, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0,
  0, 0, 1, 0, 0, 1, 1, 1, 0, 0, 1, 0, 0, 0, 0, 0,
  0, 0, 0, 0, 0, 0, 1, 0, 0, 1, 1, 1, 0, 0, 1, 0,
  0, 0, 0, 0, 0, 1, 0, 0, 1, 1, 1, 0, 0, 1, 0, 0,
  0, 1, 1, 0, 1, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 1,
  0, 0, 1, 1, 0, 1, 1, 0, 1, 1, 0, 0, 1, 0, 0, 1,
  0, 1, 1, 0, 0, 0, 1, 1, 1, 0, 0, 1, 1, 1, 0, 0,
  0, 0, 1, 1, 1, 0, 0, 1, 1, 1, 0, 0, 0, 1, 1, 0,
  0, 1, 1, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 0, 0, 1,
  0, 1, 1, 0, 0, 0, 1, 1, 0, 0, 1, 1, 1, 0, 0, 1,
  0, 1, 1, 1, 1, 1, 1, 0, 1, 0, 0, 0, 0, 0, 0, 1,
  0, 0, 0, 1, 1, 0, 0, 0, 1, 1, 1, 0, 0, 1, 1, 1,
  0, 0, 0, 0, 1, 1, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1,
  0, 0, 1, 1, 0, 0, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0,
  0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 1, 0, 1, 1, 1, 0,
  0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 1, 1, 0, 1, 1, 1,
];
const ANCHORS_OF_2: StaticArray<i32> = [
  15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15,
  15, 2, 8, 2, 2, 8, 8, 15, 2, 8, 2, 2, 8, 8, 2, 2,
  15, 15, 6, 8, 2, 8, 15, 15, 2, 8, 2, 2, 2, 15, 15, 6,
  6, 2, 6, 8, 15, 15, 2, 2, 15, 15, 15, 15, 15, 2, 2, 15,
];
const TURNS_4: StaticArray<i32> = [3, 0, 1, 2];
const TURNS_5: StaticArray<i32> = [3, 0, 1, 2];

// The mode, by the block's lowest bits.
const MODE_OF = memory.data(256, 16);

export function buildTables(): void {
  for (let first = 0; first < 256; first++) {
    if ((first & 1) == 1) store<u8>(MODE_OF + first, 0);
    if ((first & 3) == 2) store<u8>(MODE_OF + first, 1);
    if ((first & 7) == 4) store<u8>(MODE_OF + first, 2);
    if ((first & 15) == 8) store<u8>(MODE_OF + first, 3);
    if ((first & 31) == 16) store<u8>(MODE_OF + first, 4);
    if ((first & 63) == 32) store<u8>(MODE_OF + first, 5);
    if ((first & 127) == 64) store<u8>(MODE_OF + first, 6);
    if ((first & 255) == 128) store<u8>(MODE_OF + first, 7);
    if ((first & 255) == 0) store<u8>(MODE_OF + first, 8);
  }
}

@inline function bits(list: u64, at: i32, n: i32): i32 {
  return i32(list >> u64(at)) & ((1 << n) - 1);
}

@inline function widen(v: i32, n: i32): i32 {
  return n == 3 ? (v * 73) >> 1 : (v << (8 - n)) | (v >> (2 * n - 8));
}

@inline function pack(r: i32, g: i32, b: i32, a: i32): i32 {
  return r | (g << 8) | (b << 16) | (a << 24);
}

@inline function swapWithAlpha(colour: i32, channel: i32): i32 {
  const difference = ((colour >>> (8 * channel)) ^ (colour >>> 24)) & 255;
  return colour ^ (difference << (8 * channel)) ^ (difference << 24);
}

// Gives an anchor's index its missing top bit, so that all indices have one width.
@inline function insertZero(list: u64, at: i32): u64 {
  const below = (u64(1) << u64(at)) - 1;
  return (list & below) | ((list & ~below) << 1);
}

@inline function splat(value: i32): v128 {
  return i16x8.splat(i16(value));
}

// A packed colour, twice, in 16-bit lanes.
@inline function lanes(colour: i32): v128 {
  return i16x8.extend_low_i8x16_u(i32x4.splat(colour));
}

@inline function mixLanes(a: v128, b: v128, weights: v128): v128 {
  const start = i16x8.add(i16x8.shl(a, 6), i16x8.splat(32));
  return i16x8.shr_u(i16x8.add(start, i16x8.mul(i16x8.sub(b, a), weights)), 6);
}

// Clamps four colours to bytes.
@inline function storeColours(to: usize, first: v128, second: v128): void {
  v128.store(to, i8x16.narrow_i16x8_u(first, second));
}

// From the palette in scratch memory.
@inline function copyColour(out: usize, pixel: i32, entry: i32): void {
  store<i32>(out + 4 * pixel, load<i32>(SCRATCH + 4 * entry));
}

// From two palettes in scratch memory.
@inline function blendColours(out: usize, pixel: i32, first: i32, second: i32, fromSecond: i32): void {
  store<i32>(out + 4 * pixel, (load<i32>(SCRATCH + 4 * first) & ~fromSecond) | (load<i32>(SCRATCH + 4 * second, 64) & fromSecond));
}

// Mode 0: 3 regions with endpoints.
function mode0(low: u64, high: u64, out: usize): void {
  const SHAPE = i32(low >> 1) & 15;
  const R0 = i32(low >> 5) & 15;
  const R1 = i32(low >> 9) & 15;
  const R2 = i32(low >> 13) & 15;
  const R3 = i32(low >> 17) & 15;
  const R4 = i32(low >> 21) & 15;
  const R5 = i32(low >> 25) & 15;
  const G0 = i32(low >> 29) & 15;
  const G1 = i32(low >> 33) & 15;
  const G2 = i32(low >> 37) & 15;
  const G3 = i32(low >> 41) & 15;
  const G4 = i32(low >> 45) & 15;
  const G5 = i32(low >> 49) & 15;
  const B0 = i32(low >> 53) & 15;
  const B1 = i32(low >> 57) & 15;
  const B2 = i32((low >> 61) | (high << 3)) & 15;
  const B3 = i32(high >> 1) & 15;
  const B4 = i32(high >> 5) & 15;
  const B5 = i32(high >> 9) & 15;
  const P0 = i32(high >> 13) & 1;
  const P1 = i32(high >> 14) & 1;
  const P2 = i32(high >> 15) & 1;
  const P3 = i32(high >> 16) & 1;
  const P4 = i32(high >> 17) & 1;
  const P5 = i32(high >> 18) & 1;
  const I = (high >> 19) & 0x1fffffffffff;
  const r0 = widen(2 * R0 + P0, 5);
  const g0 = widen(2 * G0 + P0, 5);
  const b0 = widen(2 * B0 + P0, 5);
  const r1 = widen(2 * R1 + P1, 5);
  const g1 = widen(2 * G1 + P1, 5);
  const b1 = widen(2 * B1 + P1, 5);
  const r2 = widen(2 * R2 + P2, 5);
  const g2 = widen(2 * G2 + P2, 5);
  const b2 = widen(2 * B2 + P2, 5);
  const r3 = widen(2 * R3 + P3, 5);
  const g3 = widen(2 * G3 + P3, 5);
  const b3 = widen(2 * B3 + P3, 5);
  const r4 = widen(2 * R4 + P4, 5);
  const g4 = widen(2 * G4 + P4, 5);
  const b4 = widen(2 * B4 + P4, 5);
  const r5 = widen(2 * R5 + P5, 5);
  const g5 = widen(2 * G5 + P5, 5);
  const b5 = widen(2 * B5 + P5, 5);
  const anchor1 = ANCHORS_OF_3[2 * SHAPE + 0];
  const anchor2 = ANCHORS_OF_3[2 * SHAPE + 1];
  const end0 = lanes(pack(r0, g0, b0, 255));
  const end1 = lanes(pack(r1, g1, b1, 255));
  const end2 = lanes(pack(r2, g2, b2, 255));
  const end3 = lanes(pack(r3, g3, b3, 255));
  const end4 = lanes(pack(r4, g4, b4, 255));
  const end5 = lanes(pack(r5, g5, b5, 255));
  storeColours(SCRATCH + 0, mixLanes(end0, end1, i16x8(0, 0, 0, 0, 9, 9, 9, 9)), mixLanes(end0, end1, i16x8(18, 18, 18, 18, 27, 27, 27, 27)));
  storeColours(SCRATCH + 16, mixLanes(end0, end1, i16x8(37, 37, 37, 37, 46, 46, 46, 46)), mixLanes(end0, end1, i16x8(55, 55, 55, 55, 64, 64, 64, 64)));
  storeColours(SCRATCH + 32, mixLanes(end2, end3, i16x8(0, 0, 0, 0, 9, 9, 9, 9)), mixLanes(end2, end3, i16x8(18, 18, 18, 18, 27, 27, 27, 27)));
  storeColours(SCRATCH + 48, mixLanes(end2, end3, i16x8(37, 37, 37, 37, 46, 46, 46, 46)), mixLanes(end2, end3, i16x8(55, 55, 55, 55, 64, 64, 64, 64)));
  storeColours(SCRATCH + 64, mixLanes(end4, end5, i16x8(0, 0, 0, 0, 9, 9, 9, 9)), mixLanes(end4, end5, i16x8(18, 18, 18, 18, 27, 27, 27, 27)));
  storeColours(SCRATCH + 80, mixLanes(end4, end5, i16x8(37, 37, 37, 37, 46, 46, 46, 46)), mixLanes(end4, end5, i16x8(55, 55, 55, 55, 64, 64, 64, 64)));
  let indices = insertZero(I, 2);
  indices = insertZero(indices, 3 * min(anchor1, anchor2) + 2);
  indices = insertZero(indices, 3 * max(anchor1, anchor2) + 2);
  const shape = changetype<usize>(SHAPES_OF_3) + 64 * SHAPE;
  copyColour(out, 0, bits(indices, 0, 3));
  copyColour(out, 1, 8 * load<i32>(shape, 4) + bits(indices, 3, 3));
  copyColour(out, 2, 8 * load<i32>(shape, 8) + bits(indices, 6, 3));
  copyColour(out, 3, 8 * load<i32>(shape, 12) + bits(indices, 9, 3));
  copyColour(out, 4, 8 * load<i32>(shape, 16) + bits(indices, 12, 3));
  copyColour(out, 5, 8 * load<i32>(shape, 20) + bits(indices, 15, 3));
  copyColour(out, 6, 8 * load<i32>(shape, 24) + bits(indices, 18, 3));
  copyColour(out, 7, 8 * load<i32>(shape, 28) + bits(indices, 21, 3));
  copyColour(out, 8, 8 * load<i32>(shape, 32) + bits(indices, 24, 3));
  copyColour(out, 9, 8 * load<i32>(shape, 36) + bits(indices, 27, 3));
  copyColour(out, 10, 8 * load<i32>(shape, 40) + bits(indices, 30, 3));
  copyColour(out, 11, 8 * load<i32>(shape, 44) + bits(indices, 33, 3));
  copyColour(out, 12, 8 * load<i32>(shape, 48) + bits(indices, 36, 3));
  copyColour(out, 13, 8 * load<i32>(shape, 52) + bits(indices, 39, 3));
  copyColour(out, 14, 8 * load<i32>(shape, 56) + bits(indices, 42, 3));
  copyColour(out, 15, 8 * load<i32>(shape, 60) + bits(indices, 45, 3));
}

// Mode 1: 2 regions with endpoints.
function mode1(low: u64, high: u64, out: usize): void {
  const SHAPE = i32(low >> 2) & 63;
  const R0 = i32(low >> 8) & 63;
  const R1 = i32(low >> 14) & 63;
  const R2 = i32(low >> 20) & 63;
  const R3 = i32(low >> 26) & 63;
  const G0 = i32(low >> 32) & 63;
  const G1 = i32(low >> 38) & 63;
  const G2 = i32(low >> 44) & 63;
  const G3 = i32(low >> 50) & 63;
  const B0 = i32(low >> 56) & 63;
  const B1 = i32((low >> 62) | (high << 2)) & 63;
  const B2 = i32(high >> 4) & 63;
  const B3 = i32(high >> 10) & 63;
  const P0 = i32(high >> 16) & 1;
  const P1 = i32(high >> 17) & 1;
  const I = (high >> 18) & 0x3fffffffffff;
  const r0 = widen(2 * R0 + P0, 7);
  const g0 = widen(2 * G0 + P0, 7);
  const b0 = widen(2 * B0 + P0, 7);
  const r1 = widen(2 * R1 + P0, 7);
  const g1 = widen(2 * G1 + P0, 7);
  const b1 = widen(2 * B1 + P0, 7);
  const r2 = widen(2 * R2 + P1, 7);
  const g2 = widen(2 * G2 + P1, 7);
  const b2 = widen(2 * B2 + P1, 7);
  const r3 = widen(2 * R3 + P1, 7);
  const g3 = widen(2 * G3 + P1, 7);
  const b3 = widen(2 * B3 + P1, 7);
  const anchor1 = ANCHORS_OF_2[SHAPE];
  const end0 = lanes(pack(r0, g0, b0, 255));
  const end1 = lanes(pack(r1, g1, b1, 255));
  const end2 = lanes(pack(r2, g2, b2, 255));
  const end3 = lanes(pack(r3, g3, b3, 255));
  storeColours(SCRATCH + 0, mixLanes(end0, end1, i16x8(0, 0, 0, 0, 9, 9, 9, 9)), mixLanes(end0, end1, i16x8(18, 18, 18, 18, 27, 27, 27, 27)));
  storeColours(SCRATCH + 16, mixLanes(end0, end1, i16x8(37, 37, 37, 37, 46, 46, 46, 46)), mixLanes(end0, end1, i16x8(55, 55, 55, 55, 64, 64, 64, 64)));
  storeColours(SCRATCH + 32, mixLanes(end2, end3, i16x8(0, 0, 0, 0, 9, 9, 9, 9)), mixLanes(end2, end3, i16x8(18, 18, 18, 18, 27, 27, 27, 27)));
  storeColours(SCRATCH + 48, mixLanes(end2, end3, i16x8(37, 37, 37, 37, 46, 46, 46, 46)), mixLanes(end2, end3, i16x8(55, 55, 55, 55, 64, 64, 64, 64)));
  let indices = insertZero(I, 2);
  indices = insertZero(indices, 3 * anchor1 + 2);
  const shape = changetype<usize>(SHAPES_OF_2) + 64 * SHAPE;
  copyColour(out, 0, bits(indices, 0, 3));
  copyColour(out, 1, 8 * load<i32>(shape, 4) + bits(indices, 3, 3));
  copyColour(out, 2, 8 * load<i32>(shape, 8) + bits(indices, 6, 3));
  copyColour(out, 3, 8 * load<i32>(shape, 12) + bits(indices, 9, 3));
  copyColour(out, 4, 8 * load<i32>(shape, 16) + bits(indices, 12, 3));
  copyColour(out, 5, 8 * load<i32>(shape, 20) + bits(indices, 15, 3));
  copyColour(out, 6, 8 * load<i32>(shape, 24) + bits(indices, 18, 3));
  copyColour(out, 7, 8 * load<i32>(shape, 28) + bits(indices, 21, 3));
  copyColour(out, 8, 8 * load<i32>(shape, 32) + bits(indices, 24, 3));
  copyColour(out, 9, 8 * load<i32>(shape, 36) + bits(indices, 27, 3));
  copyColour(out, 10, 8 * load<i32>(shape, 40) + bits(indices, 30, 3));
  copyColour(out, 11, 8 * load<i32>(shape, 44) + bits(indices, 33, 3));
  copyColour(out, 12, 8 * load<i32>(shape, 48) + bits(indices, 36, 3));
  copyColour(out, 13, 8 * load<i32>(shape, 52) + bits(indices, 39, 3));
  copyColour(out, 14, 8 * load<i32>(shape, 56) + bits(indices, 42, 3));
  copyColour(out, 15, 8 * load<i32>(shape, 60) + bits(indices, 45, 3));
}

// Mode 2: 3 regions with endpoints.
function mode2(low: u64, high: u64, out: usize): void {
  const SHAPE = i32(low >> 3) & 63;
  const R0 = i32(low >> 9) & 31;
  const R1 = i32(low >> 14) & 31;
  const R2 = i32(low >> 19) & 31;
  const R3 = i32(low >> 24) & 31;
  const R4 = i32(low >> 29) & 31;
  const R5 = i32(low >> 34) & 31;
  const G0 = i32(low >> 39) & 31;
  const G1 = i32(low >> 44) & 31;
  const G2 = i32(low >> 49) & 31;
  const G3 = i32(low >> 54) & 31;
  const G4 = i32(low >> 59) & 31;
  const G5 = i32(high) & 31;
  const B0 = i32(high >> 5) & 31;
  const B1 = i32(high >> 10) & 31;
  const B2 = i32(high >> 15) & 31;
  const B3 = i32(high >> 20) & 31;
  const B4 = i32(high >> 25) & 31;
  const B5 = i32(high >> 30) & 31;
  const I = (high >> 35) & 0x1fffffff;
  const r0 = widen(R0, 5);
  const g0 = widen(G0, 5);
  const b0 = widen(B0, 5);
  const r1 = widen(R1, 5);
  const g1 = widen(G1, 5);
  const b1 = widen(B1, 5);
  const r2 = widen(R2, 5);
  const g2 = widen(G2, 5);
  const b2 = widen(B2, 5);
  const r3 = widen(R3, 5);
  const g3 = widen(G3, 5);
  const b3 = widen(B3, 5);
  const r4 = widen(R4, 5);
  const g4 = widen(G4, 5);
  const b4 = widen(B4, 5);
  const r5 = widen(R5, 5);
  const g5 = widen(G5, 5);
  const b5 = widen(B5, 5);
  const anchor1 = ANCHORS_OF_3[2 * SHAPE + 0];
  const anchor2 = ANCHORS_OF_3[2 * SHAPE + 1];
  const end0 = lanes(pack(r0, g0, b0, 255));
  const end1 = lanes(pack(r1, g1, b1, 255));
  const end2 = lanes(pack(r2, g2, b2, 255));
  const end3 = lanes(pack(r3, g3, b3, 255));
  const end4 = lanes(pack(r4, g4, b4, 255));
  const end5 = lanes(pack(r5, g5, b5, 255));
  storeColours(SCRATCH + 0, mixLanes(end0, end1, i16x8(0, 0, 0, 0, 21, 21, 21, 21)), mixLanes(end0, end1, i16x8(43, 43, 43, 43, 64, 64, 64, 64)));
  storeColours(SCRATCH + 16, mixLanes(end2, end3, i16x8(0, 0, 0, 0, 21, 21, 21, 21)), mixLanes(end2, end3, i16x8(43, 43, 43, 43, 64, 64, 64, 64)));
  storeColours(SCRATCH + 32, mixLanes(end4, end5, i16x8(0, 0, 0, 0, 21, 21, 21, 21)), mixLanes(end4, end5, i16x8(43, 43, 43, 43, 64, 64, 64, 64)));
  let indices = insertZero(I, 1);
  indices = insertZero(indices, 2 * min(anchor1, anchor2) + 1);
  indices = insertZero(indices, 2 * max(anchor1, anchor2) + 1);
  const shape = changetype<usize>(SHAPES_OF_3) + 64 * SHAPE;
  copyColour(out, 0, bits(indices, 0, 2));
  copyColour(out, 1, 4 * load<i32>(shape, 4) + bits(indices, 2, 2));
  copyColour(out, 2, 4 * load<i32>(shape, 8) + bits(indices, 4, 2));
  copyColour(out, 3, 4 * load<i32>(shape, 12) + bits(indices, 6, 2));
  copyColour(out, 4, 4 * load<i32>(shape, 16) + bits(indices, 8, 2));
  copyColour(out, 5, 4 * load<i32>(shape, 20) + bits(indices, 10, 2));
  copyColour(out, 6, 4 * load<i32>(shape, 24) + bits(indices, 12, 2));
  copyColour(out, 7, 4 * load<i32>(shape, 28) + bits(indices, 14, 2));
  copyColour(out, 8, 4 * load<i32>(shape, 32) + bits(indices, 16, 2));
  copyColour(out, 9, 4 * load<i32>(shape, 36) + bits(indices, 18, 2));
  copyColour(out, 10, 4 * load<i32>(shape, 40) + bits(indices, 20, 2));
  copyColour(out, 11, 4 * load<i32>(shape, 44) + bits(indices, 22, 2));
  copyColour(out, 12, 4 * load<i32>(shape, 48) + bits(indices, 24, 2));
  copyColour(out, 13, 4 * load<i32>(shape, 52) + bits(indices, 26, 2));
  copyColour(out, 14, 4 * load<i32>(shape, 56) + bits(indices, 28, 2));
  copyColour(out, 15, 4 * load<i32>(shape, 60) + bits(indices, 30, 2));
}

// Mode 3: 2 regions with endpoints.
function mode3(low: u64, high: u64, out: usize): void {
  const SHAPE = i32(low >> 4) & 63;
  const R0 = i32(low >> 10) & 127;
  const R1 = i32(low >> 17) & 127;
  const R2 = i32(low >> 24) & 127;
  const R3 = i32(low >> 31) & 127;
  const G0 = i32(low >> 38) & 127;
  const G1 = i32(low >> 45) & 127;
  const G2 = i32(low >> 52) & 127;
  const G3 = i32((low >> 59) | (high << 5)) & 127;
  const B0 = i32(high >> 2) & 127;
  const B1 = i32(high >> 9) & 127;
  const B2 = i32(high >> 16) & 127;
  const B3 = i32(high >> 23) & 127;
  const P0 = i32(high >> 30) & 1;
  const P1 = i32(high >> 31) & 1;
  const P2 = i32(high >> 32) & 1;
  const P3 = i32(high >> 33) & 1;
  const I = (high >> 34) & 0x3fffffff;
  const r0 = widen(2 * R0 + P0, 8);
  const g0 = widen(2 * G0 + P0, 8);
  const b0 = widen(2 * B0 + P0, 8);
  const r1 = widen(2 * R1 + P1, 8);
  const g1 = widen(2 * G1 + P1, 8);
  const b1 = widen(2 * B1 + P1, 8);
  const r2 = widen(2 * R2 + P2, 8);
  const g2 = widen(2 * G2 + P2, 8);
  const b2 = widen(2 * B2 + P2, 8);
  const r3 = widen(2 * R3 + P3, 8);
  const g3 = widen(2 * G3 + P3, 8);
  const b3 = widen(2 * B3 + P3, 8);
  const anchor1 = ANCHORS_OF_2[SHAPE];
  const end0 = lanes(pack(r0, g0, b0, 255));
  const end1 = lanes(pack(r1, g1, b1, 255));
  const end2 = lanes(pack(r2, g2, b2, 255));
  const end3 = lanes(pack(r3, g3, b3, 255));
  storeColours(SCRATCH + 0, mixLanes(end0, end1, i16x8(0, 0, 0, 0, 21, 21, 21, 21)), mixLanes(end0, end1, i16x8(43, 43, 43, 43, 64, 64, 64, 64)));
  storeColours(SCRATCH + 16, mixLanes(end2, end3, i16x8(0, 0, 0, 0, 21, 21, 21, 21)), mixLanes(end2, end3, i16x8(43, 43, 43, 43, 64, 64, 64, 64)));
  let indices = insertZero(I, 1);
  indices = insertZero(indices, 2 * anchor1 + 1);
  const shape = changetype<usize>(SHAPES_OF_2) + 64 * SHAPE;
  copyColour(out, 0, bits(indices, 0, 2));
  copyColour(out, 1, 4 * load<i32>(shape, 4) + bits(indices, 2, 2));
  copyColour(out, 2, 4 * load<i32>(shape, 8) + bits(indices, 4, 2));
  copyColour(out, 3, 4 * load<i32>(shape, 12) + bits(indices, 6, 2));
  copyColour(out, 4, 4 * load<i32>(shape, 16) + bits(indices, 8, 2));
  copyColour(out, 5, 4 * load<i32>(shape, 20) + bits(indices, 10, 2));
  copyColour(out, 6, 4 * load<i32>(shape, 24) + bits(indices, 12, 2));
  copyColour(out, 7, 4 * load<i32>(shape, 28) + bits(indices, 14, 2));
  copyColour(out, 8, 4 * load<i32>(shape, 32) + bits(indices, 16, 2));
  copyColour(out, 9, 4 * load<i32>(shape, 36) + bits(indices, 18, 2));
  copyColour(out, 10, 4 * load<i32>(shape, 40) + bits(indices, 20, 2));
  copyColour(out, 11, 4 * load<i32>(shape, 44) + bits(indices, 22, 2));
  copyColour(out, 12, 4 * load<i32>(shape, 48) + bits(indices, 24, 2));
  copyColour(out, 13, 4 * load<i32>(shape, 52) + bits(indices, 26, 2));
  copyColour(out, 14, 4 * load<i32>(shape, 56) + bits(indices, 28, 2));
  copyColour(out, 15, 4 * load<i32>(shape, 60) + bits(indices, 30, 2));
}

// Mode 4: two planes of indices.
function mode4(low: u64, high: u64, out: usize): void {
  const TURN = i32(low >> 5) & 3;
  const SWAP = i32(low >> 7) & 1;
  const R0 = i32(low >> 8) & 31;
  const R1 = i32(low >> 13) & 31;
  const G0 = i32(low >> 18) & 31;
  const G1 = i32(low >> 23) & 31;
  const B0 = i32(low >> 28) & 31;
  const B1 = i32(low >> 33) & 31;
  const A0 = i32(low >> 38) & 63;
  const A1 = i32(low >> 44) & 63;
  const I0 = ((low >> 50) | (high << 14)) & 0x7fffffff;
  const I1 = (high >> 17) & 0x7fffffffffff;
  const r0 = widen(R0, 5);
  const r1 = widen(R1, 5);
  const g0 = widen(G0, 5);
  const g1 = widen(G1, 5);
  const b0 = widen(B0, 5);
  const b1 = widen(B1, 5);
  const a0 = widen(A0, 6);
  const a1 = widen(A1, 6);
  const apart = TURNS_4[TURN];
  const end0 = lanes(swapWithAlpha(pack(r0, g0, b0, a0), apart));
  const end1 = lanes(swapWithAlpha(pack(r1, g1, b1, a1), apart));
  storeColours(SCRATCH + 0, mixLanes(end0, end1, i16x8(0, 0, 0, 0, 21, 21, 21, 21)), mixLanes(end0, end1, i16x8(43, 43, 43, 43, 64, 64, 64, 64)));
  storeColours(SCRATCH + 64, mixLanes(end0, end1, i16x8(0, 0, 0, 0, 9, 9, 9, 9)), mixLanes(end0, end1, i16x8(18, 18, 18, 18, 27, 27, 27, 27)));
  storeColours(SCRATCH + 80, mixLanes(end0, end1, i16x8(37, 37, 37, 37, 46, 46, 46, 46)), mixLanes(end0, end1, i16x8(55, 55, 55, 55, 64, 64, 64, 64)));
  const indices0 = insertZero(I0, 1);
  const indices1 = insertZero(I1, 2);
  const fromSecond = (255 << (8 * apart)) ^ -SWAP;
  blendColours(out, 0, bits(indices0, 0, 2), bits(indices1, 0, 3), fromSecond);
  blendColours(out, 1, bits(indices0, 2, 2), bits(indices1, 3, 3), fromSecond);
  blendColours(out, 2, bits(indices0, 4, 2), bits(indices1, 6, 3), fromSecond);
  blendColours(out, 3, bits(indices0, 6, 2), bits(indices1, 9, 3), fromSecond);
  blendColours(out, 4, bits(indices0, 8, 2), bits(indices1, 12, 3), fromSecond);
  blendColours(out, 5, bits(indices0, 10, 2), bits(indices1, 15, 3), fromSecond);
  blendColours(out, 6, bits(indices0, 12, 2), bits(indices1, 18, 3), fromSecond);
  blendColours(out, 7, bits(indices0, 14, 2), bits(indices1, 21, 3), fromSecond);
  blendColours(out, 8, bits(indices0, 16, 2), bits(indices1, 24, 3), fromSecond);
  blendColours(out, 9, bits(indices0, 18, 2), bits(indices1, 27, 3), fromSecond);
  blendColours(out, 10, bits(indices0, 20, 2), bits(indices1, 30, 3), fromSecond);
  blendColours(out, 11, bits(indices0, 22, 2), bits(indices1, 33, 3), fromSecond);
  blendColours(out, 12, bits(indices0, 24, 2), bits(indices1, 36, 3), fromSecond);
  blendColours(out, 13, bits(indices0, 26, 2), bits(indices1, 39, 3), fromSecond);
  blendColours(out, 14, bits(indices0, 28, 2), bits(indices1, 42, 3), fromSecond);
  blendColours(out, 15, bits(indices0, 30, 2), bits(indices1, 45, 3), fromSecond);
}

// Mode 5: two planes of indices.
function mode5(low: u64, high: u64, out: usize): void {
  const TURN = i32(low >> 6) & 3;
  const R0 = i32(low >> 8) & 127;
  const R1 = i32(low >> 15) & 127;
  const G0 = i32(low >> 22) & 127;
  const G1 = i32(low >> 29) & 127;
  const B0 = i32(low >> 36) & 127;
  const B1 = i32(low >> 43) & 127;
  const A0 = i32(low >> 50) & 255;
  const A1 = i32((low >> 58) | (high << 6)) & 255;
  const I0 = (high >> 2) & 0x7fffffff;
  const I1 = (high >> 33) & 0x7fffffff;
  const r0 = widen(R0, 7);
  const r1 = widen(R1, 7);
  const g0 = widen(G0, 7);
  const g1 = widen(G1, 7);
  const b0 = widen(B0, 7);
  const b1 = widen(B1, 7);
  const a0 = widen(A0, 8);
  const a1 = widen(A1, 8);
  const apart = TURNS_5[TURN];
  const end0 = lanes(swapWithAlpha(pack(r0, g0, b0, a0), apart));
  const end1 = lanes(swapWithAlpha(pack(r1, g1, b1, a1), apart));
  storeColours(SCRATCH + 0, mixLanes(end0, end1, i16x8(0, 0, 0, 0, 21, 21, 21, 21)), mixLanes(end0, end1, i16x8(43, 43, 43, 43, 64, 64, 64, 64)));
  storeColours(SCRATCH + 64, mixLanes(end0, end1, i16x8(0, 0, 0, 0, 21, 21, 21, 21)), mixLanes(end0, end1, i16x8(43, 43, 43, 43, 64, 64, 64, 64)));
  const indices0 = insertZero(I0, 1);
  const indices1 = insertZero(I1, 1);
  const fromSecond = 255 << (8 * apart);
  blendColours(out, 0, bits(indices0, 0, 2), bits(indices1, 0, 2), fromSecond);
  blendColours(out, 1, bits(indices0, 2, 2), bits(indices1, 2, 2), fromSecond);
  blendColours(out, 2, bits(indices0, 4, 2), bits(indices1, 4, 2), fromSecond);
  blendColours(out, 3, bits(indices0, 6, 2), bits(indices1, 6, 2), fromSecond);
  blendColours(out, 4, bits(indices0, 8, 2), bits(indices1, 8, 2), fromSecond);
  blendColours(out, 5, bits(indices0, 10, 2), bits(indices1, 10, 2), fromSecond);
  blendColours(out, 6, bits(indices0, 12, 2), bits(indices1, 12, 2), fromSecond);
  blendColours(out, 7, bits(indices0, 14, 2), bits(indices1, 14, 2), fromSecond);
  blendColours(out, 8, bits(indices0, 16, 2), bits(indices1, 16, 2), fromSecond);
  blendColours(out, 9, bits(indices0, 18, 2), bits(indices1, 18, 2), fromSecond);
  blendColours(out, 10, bits(indices0, 20, 2), bits(indices1, 20, 2), fromSecond);
  blendColours(out, 11, bits(indices0, 22, 2), bits(indices1, 22, 2), fromSecond);
  blendColours(out, 12, bits(indices0, 24, 2), bits(indices1, 24, 2), fromSecond);
  blendColours(out, 13, bits(indices0, 26, 2), bits(indices1, 26, 2), fromSecond);
  blendColours(out, 14, bits(indices0, 28, 2), bits(indices1, 28, 2), fromSecond);
  blendColours(out, 15, bits(indices0, 30, 2), bits(indices1, 30, 2), fromSecond);
}

// Mode 6: one pair of endpoints.
function mode6(low: u64, high: u64, out: usize): void {
  const R0 = i32(low >> 7) & 127;
  const R1 = i32(low >> 14) & 127;
  const G0 = i32(low >> 21) & 127;
  const G1 = i32(low >> 28) & 127;
  const B0 = i32(low >> 35) & 127;
  const B1 = i32(low >> 42) & 127;
  const A0 = i32(low >> 49) & 127;
  const A1 = i32(low >> 56) & 127;
  const P0 = i32(low >> 63) & 1;
  const P1 = i32(high) & 1;
  const I = (high >> 1) & 0x7fffffffffffffff;
  const r0 = widen(2 * R0 + P0, 8);
  const g0 = widen(2 * G0 + P0, 8);
  const b0 = widen(2 * B0 + P0, 8);
  const a0 = widen(2 * A0 + P0, 8);
  const r1 = widen(2 * R1 + P1, 8);
  const g1 = widen(2 * G1 + P1, 8);
  const b1 = widen(2 * B1 + P1, 8);
  const a1 = widen(2 * A1 + P1, 8);
  const end0 = lanes(pack(r0, g0, b0, a0));
  const end1 = lanes(pack(r1, g1, b1, a1));
  storeColours(SCRATCH + 0, mixLanes(end0, end1, i16x8(0, 0, 0, 0, 4, 4, 4, 4)), mixLanes(end0, end1, i16x8(9, 9, 9, 9, 13, 13, 13, 13)));
  storeColours(SCRATCH + 16, mixLanes(end0, end1, i16x8(17, 17, 17, 17, 21, 21, 21, 21)), mixLanes(end0, end1, i16x8(26, 26, 26, 26, 30, 30, 30, 30)));
  storeColours(SCRATCH + 32, mixLanes(end0, end1, i16x8(34, 34, 34, 34, 38, 38, 38, 38)), mixLanes(end0, end1, i16x8(43, 43, 43, 43, 47, 47, 47, 47)));
  storeColours(SCRATCH + 48, mixLanes(end0, end1, i16x8(51, 51, 51, 51, 55, 55, 55, 55)), mixLanes(end0, end1, i16x8(60, 60, 60, 60, 64, 64, 64, 64)));
  let indices = insertZero(I, 3);
  copyColour(out, 0, bits(indices, 0, 4));
  copyColour(out, 1, bits(indices, 4, 4));
  copyColour(out, 2, bits(indices, 8, 4));
  copyColour(out, 3, bits(indices, 12, 4));
  copyColour(out, 4, bits(indices, 16, 4));
  copyColour(out, 5, bits(indices, 20, 4));
  copyColour(out, 6, bits(indices, 24, 4));
  copyColour(out, 7, bits(indices, 28, 4));
  copyColour(out, 8, bits(indices, 32, 4));
  copyColour(out, 9, bits(indices, 36, 4));
  copyColour(out, 10, bits(indices, 40, 4));
  copyColour(out, 11, bits(indices, 44, 4));
  copyColour(out, 12, bits(indices, 48, 4));
  copyColour(out, 13, bits(indices, 52, 4));
  copyColour(out, 14, bits(indices, 56, 4));
  copyColour(out, 15, bits(indices, 60, 4));
}

// Mode 7: 2 regions with endpoints.
function mode7(low: u64, high: u64, out: usize): void {
  const SHAPE = i32(low >> 8) & 63;
  const R0 = i32(low >> 14) & 31;
  const R1 = i32(low >> 19) & 31;
  const R2 = i32(low >> 24) & 31;
  const R3 = i32(low >> 29) & 31;
  const G0 = i32(low >> 34) & 31;
  const G1 = i32(low >> 39) & 31;
  const G2 = i32(low >> 44) & 31;
  const G3 = i32(low >> 49) & 31;
  const B0 = i32(low >> 54) & 31;
  const B1 = i32(low >> 59) & 31;
  const B2 = i32(high) & 31;
  const B3 = i32(high >> 5) & 31;
  const A0 = i32(high >> 10) & 31;
  const A1 = i32(high >> 15) & 31;
  const A2 = i32(high >> 20) & 31;
  const A3 = i32(high >> 25) & 31;
  const P0 = i32(high >> 30) & 1;
  const P1 = i32(high >> 31) & 1;
  const P2 = i32(high >> 32) & 1;
  const P3 = i32(high >> 33) & 1;
  const I = (high >> 34) & 0x3fffffff;
  const r0 = widen(2 * R0 + P0, 6);
  const g0 = widen(2 * G0 + P0, 6);
  const b0 = widen(2 * B0 + P0, 6);
  const a0 = widen(2 * A0 + P0, 6);
  const r1 = widen(2 * R1 + P1, 6);
  const g1 = widen(2 * G1 + P1, 6);
  const b1 = widen(2 * B1 + P1, 6);
  const a1 = widen(2 * A1 + P1, 6);
  const r2 = widen(2 * R2 + P2, 6);
  const g2 = widen(2 * G2 + P2, 6);
  const b2 = widen(2 * B2 + P2, 6);
  const a2 = widen(2 * A2 + P2, 6);
  const r3 = widen(2 * R3 + P3, 6);
  const g3 = widen(2 * G3 + P3, 6);
  const b3 = widen(2 * B3 + P3, 6);
  const a3 = widen(2 * A3 + P3, 6);
  const anchor1 = ANCHORS_OF_2[SHAPE];
  const end0 = lanes(pack(r0, g0, b0, a0));
  const end1 = lanes(pack(r1, g1, b1, a1));
  const end2 = lanes(pack(r2, g2, b2, a2));
  const end3 = lanes(pack(r3, g3, b3, a3));
  storeColours(SCRATCH + 0, mixLanes(end0, end1, i16x8(0, 0, 0, 0, 21, 21, 21, 21)), mixLanes(end0, end1, i16x8(43, 43, 43, 43, 64, 64, 64, 64)));
  storeColours(SCRATCH + 16, mixLanes(end2, end3, i16x8(0, 0, 0, 0, 21, 21, 21, 21)), mixLanes(end2, end3, i16x8(43, 43, 43, 43, 64, 64, 64, 64)));
  let indices = insertZero(I, 1);
  indices = insertZero(indices, 2 * anchor1 + 1);
  const shape = changetype<usize>(SHAPES_OF_2) + 64 * SHAPE;
  copyColour(out, 0, bits(indices, 0, 2));
  copyColour(out, 1, 4 * load<i32>(shape, 4) + bits(indices, 2, 2));
  copyColour(out, 2, 4 * load<i32>(shape, 8) + bits(indices, 4, 2));
  copyColour(out, 3, 4 * load<i32>(shape, 12) + bits(indices, 6, 2));
  copyColour(out, 4, 4 * load<i32>(shape, 16) + bits(indices, 8, 2));
  copyColour(out, 5, 4 * load<i32>(shape, 20) + bits(indices, 10, 2));
  copyColour(out, 6, 4 * load<i32>(shape, 24) + bits(indices, 12, 2));
  copyColour(out, 7, 4 * load<i32>(shape, 28) + bits(indices, 14, 2));
  copyColour(out, 8, 4 * load<i32>(shape, 32) + bits(indices, 16, 2));
  copyColour(out, 9, 4 * load<i32>(shape, 36) + bits(indices, 18, 2));
  copyColour(out, 10, 4 * load<i32>(shape, 40) + bits(indices, 20, 2));
  copyColour(out, 11, 4 * load<i32>(shape, 44) + bits(indices, 22, 2));
  copyColour(out, 12, 4 * load<i32>(shape, 48) + bits(indices, 24, 2));
  copyColour(out, 13, 4 * load<i32>(shape, 52) + bits(indices, 26, 2));
  copyColour(out, 14, 4 * load<i32>(shape, 56) + bits(indices, 28, 2));
  copyColour(out, 15, 4 * load<i32>(shape, 60) + bits(indices, 30, 2));
}

export function run(block: usize, out: usize): void {
  const low = load<u64>(block);
  const high = load<u64>(block, 8);
  switch (load<u8>(MODE_OF + (i32(low) & 255))) {
    case 0:
      mode0(low, high, out);
      break;
    case 1:
      mode1(low, high, out);
      break;
    case 2:
      mode2(low, high, out);
      break;
    case 3:
      mode3(low, high, out);
      break;
    case 4:
      mode4(low, high, out);
      break;
    case 5:
      mode5(low, high, out);
      break;
    case 6:
      mode6(low, high, out);
      break;
    case 7:
      mode7(low, high, out);
      break;
    default:
      for (let row = 0; row < 4; row++) {
        v128.store(out + 16 * row, i32x4.splat(0));
      }
      break;
  }
}

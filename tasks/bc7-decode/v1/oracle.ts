// The formulas of the spec, run for each pixel.

const WEIGHTS_0: StaticArray<i32> = [0, 9, 18, 27, 37, 46, 55, 64];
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
const WEIGHTS_1: StaticArray<i32> = [0, 9, 18, 27, 37, 46, 55, 64];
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
const WEIGHTS_2: StaticArray<i32> = [0, 21, 43, 64];
const WEIGHTS_3: StaticArray<i32> = [0, 21, 43, 64];
const TURNS_4: StaticArray<i32> = [3, 0, 1, 2];
const WEIGHTS0_4: StaticArray<i32> = [0, 21, 43, 64];
const WEIGHTS1_4: StaticArray<i32> = [0, 9, 18, 27, 37, 46, 55, 64];
const TURNS_5: StaticArray<i32> = [3, 0, 1, 2];
const WEIGHTS0_5: StaticArray<i32> = [0, 21, 43, 64];
const WEIGHTS1_5: StaticArray<i32> = [0, 21, 43, 64];
const WEIGHTS_6: StaticArray<i32> = [0, 4, 9, 13, 17, 21, 26, 30, 34, 38, 43, 47, 51, 55, 60, 64];
const WEIGHTS_7: StaticArray<i32> = [0, 21, 43, 64];

@inline function read(block: usize, at: i32, width: i32): u64 {
  const word = load<u64>(block + min(at >> 3, 8)) >> u64(at - 8 * min(at >> 3, 8));
  const rest = at < 64 && (at & 7) + width > 64 ? u64(load<u8>(block + (at >> 3), 8)) << u64(64 - (at & 7)) : 0;
  return (word | rest) & (u64.MAX_VALUE >> u64(64 - width));
}

@inline function bits(list: u64, at: i32, n: i32): i32 {
  return i32(list >> u64(at)) & ((1 << n) - 1);
}

@inline function one(condition: bool): i32 {
  return i32(condition);
}

@inline function pick(k: i32, v0: i32, v1: i32, v2: i32 = v0, v3: i32 = v1): i32 {
  return select<i32>(select<i32>(v3, v2, k & 1), select<i32>(v1, v0, k & 1), k & 2);
}

@inline function widen(v: i32, n: i32): i32 {
  return n == 3 ? (v * 73) >> 1 : (v << (8 - n)) | (v >> (2 * n - 8));
}

@inline function mix(a: i32, b: i32, w: i32): i32 {
  return (a * (64 - w) + b * w + 32) >> 6;
}

// Mode 0: 3 regions with endpoints.
function mode0(block: usize, out: usize): void {
  const SHAPE = i32(read(block, 1, 4));
  const R0 = i32(read(block, 5, 4));
  const R1 = i32(read(block, 9, 4));
  const R2 = i32(read(block, 13, 4));
  const R3 = i32(read(block, 17, 4));
  const R4 = i32(read(block, 21, 4));
  const R5 = i32(read(block, 25, 4));
  const G0 = i32(read(block, 29, 4));
  const G1 = i32(read(block, 33, 4));
  const G2 = i32(read(block, 37, 4));
  const G3 = i32(read(block, 41, 4));
  const G4 = i32(read(block, 45, 4));
  const G5 = i32(read(block, 49, 4));
  const B0 = i32(read(block, 53, 4));
  const B1 = i32(read(block, 57, 4));
  const B2 = i32(read(block, 61, 4));
  const B3 = i32(read(block, 65, 4));
  const B4 = i32(read(block, 69, 4));
  const B5 = i32(read(block, 73, 4));
  const P0 = i32(read(block, 77, 1));
  const P1 = i32(read(block, 78, 1));
  const P2 = i32(read(block, 79, 1));
  const P3 = i32(read(block, 80, 1));
  const P4 = i32(read(block, 81, 1));
  const P5 = i32(read(block, 82, 1));
  const I = read(block, 83, 45);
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
  for (let i = 0; i < 16; i++) {
    const region = SHAPES_OF_3[16 * SHAPE + i];
    const index = bits(I, 3 * i - one(i > 0) - one(i > anchor1) - one(i > anchor2), 3 - one(i == 0) - one(i == anchor1) - one(i == anchor2));
    const red = mix(pick(region, r0, r2, r4), pick(region, r1, r3, r5), WEIGHTS_0[index]);
    const green = mix(pick(region, g0, g2, g4), pick(region, g1, g3, g5), WEIGHTS_0[index]);
    const blue = mix(pick(region, b0, b2, b4), pick(region, b1, b3, b5), WEIGHTS_0[index]);
    const alpha = 255;
    store<u8>(out + 4 * i, red, 0);
    store<u8>(out + 4 * i, green, 1);
    store<u8>(out + 4 * i, blue, 2);
    store<u8>(out + 4 * i, alpha, 3);
  }
}

// Mode 1: 2 regions with endpoints.
function mode1(block: usize, out: usize): void {
  const SHAPE = i32(read(block, 2, 6));
  const R0 = i32(read(block, 8, 6));
  const R1 = i32(read(block, 14, 6));
  const R2 = i32(read(block, 20, 6));
  const R3 = i32(read(block, 26, 6));
  const G0 = i32(read(block, 32, 6));
  const G1 = i32(read(block, 38, 6));
  const G2 = i32(read(block, 44, 6));
  const G3 = i32(read(block, 50, 6));
  const B0 = i32(read(block, 56, 6));
  const B1 = i32(read(block, 62, 6));
  const B2 = i32(read(block, 68, 6));
  const B3 = i32(read(block, 74, 6));
  const P0 = i32(read(block, 80, 1));
  const P1 = i32(read(block, 81, 1));
  const I = read(block, 82, 46);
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
  for (let i = 0; i < 16; i++) {
    const region = SHAPES_OF_2[16 * SHAPE + i];
    const index = bits(I, 3 * i - one(i > 0) - one(i > anchor1), 3 - one(i == 0) - one(i == anchor1));
    const red = mix(pick(region, r0, r2), pick(region, r1, r3), WEIGHTS_1[index]);
    const green = mix(pick(region, g0, g2), pick(region, g1, g3), WEIGHTS_1[index]);
    const blue = mix(pick(region, b0, b2), pick(region, b1, b3), WEIGHTS_1[index]);
    const alpha = 255;
    store<u8>(out + 4 * i, red, 0);
    store<u8>(out + 4 * i, green, 1);
    store<u8>(out + 4 * i, blue, 2);
    store<u8>(out + 4 * i, alpha, 3);
  }
}

// Mode 2: 3 regions with endpoints.
function mode2(block: usize, out: usize): void {
  const SHAPE = i32(read(block, 3, 6));
  const R0 = i32(read(block, 9, 5));
  const R1 = i32(read(block, 14, 5));
  const R2 = i32(read(block, 19, 5));
  const R3 = i32(read(block, 24, 5));
  const R4 = i32(read(block, 29, 5));
  const R5 = i32(read(block, 34, 5));
  const G0 = i32(read(block, 39, 5));
  const G1 = i32(read(block, 44, 5));
  const G2 = i32(read(block, 49, 5));
  const G3 = i32(read(block, 54, 5));
  const G4 = i32(read(block, 59, 5));
  const G5 = i32(read(block, 64, 5));
  const B0 = i32(read(block, 69, 5));
  const B1 = i32(read(block, 74, 5));
  const B2 = i32(read(block, 79, 5));
  const B3 = i32(read(block, 84, 5));
  const B4 = i32(read(block, 89, 5));
  const B5 = i32(read(block, 94, 5));
  const I = read(block, 99, 29);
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
  for (let i = 0; i < 16; i++) {
    const region = SHAPES_OF_3[16 * SHAPE + i];
    const index = bits(I, 2 * i - one(i > 0) - one(i > anchor1) - one(i > anchor2), 2 - one(i == 0) - one(i == anchor1) - one(i == anchor2));
    const red = mix(pick(region, r0, r2, r4), pick(region, r1, r3, r5), WEIGHTS_2[index]);
    const green = mix(pick(region, g0, g2, g4), pick(region, g1, g3, g5), WEIGHTS_2[index]);
    const blue = mix(pick(region, b0, b2, b4), pick(region, b1, b3, b5), WEIGHTS_2[index]);
    const alpha = 255;
    store<u8>(out + 4 * i, red, 0);
    store<u8>(out + 4 * i, green, 1);
    store<u8>(out + 4 * i, blue, 2);
    store<u8>(out + 4 * i, alpha, 3);
  }
}

// Mode 3: 2 regions with endpoints.
function mode3(block: usize, out: usize): void {
  const SHAPE = i32(read(block, 4, 6));
  const R0 = i32(read(block, 10, 7));
  const R1 = i32(read(block, 17, 7));
  const R2 = i32(read(block, 24, 7));
  const R3 = i32(read(block, 31, 7));
  const G0 = i32(read(block, 38, 7));
  const G1 = i32(read(block, 45, 7));
  const G2 = i32(read(block, 52, 7));
  const G3 = i32(read(block, 59, 7));
  const B0 = i32(read(block, 66, 7));
  const B1 = i32(read(block, 73, 7));
  const B2 = i32(read(block, 80, 7));
  const B3 = i32(read(block, 87, 7));
  const P0 = i32(read(block, 94, 1));
  const P1 = i32(read(block, 95, 1));
  const P2 = i32(read(block, 96, 1));
  const P3 = i32(read(block, 97, 1));
  const I = read(block, 98, 30);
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
  for (let i = 0; i < 16; i++) {
    const region = SHAPES_OF_2[16 * SHAPE + i];
    const index = bits(I, 2 * i - one(i > 0) - one(i > anchor1), 2 - one(i == 0) - one(i == anchor1));
    const red = mix(pick(region, r0, r2), pick(region, r1, r3), WEIGHTS_3[index]);
    const green = mix(pick(region, g0, g2), pick(region, g1, g3), WEIGHTS_3[index]);
    const blue = mix(pick(region, b0, b2), pick(region, b1, b3), WEIGHTS_3[index]);
    const alpha = 255;
    store<u8>(out + 4 * i, red, 0);
    store<u8>(out + 4 * i, green, 1);
    store<u8>(out + 4 * i, blue, 2);
    store<u8>(out + 4 * i, alpha, 3);
  }
}

// Mode 4: two planes of indices.
function mode4(block: usize, out: usize): void {
  const TURN = i32(read(block, 5, 2));
  const SWAP = i32(read(block, 7, 1));
  const R0 = i32(read(block, 8, 5));
  const R1 = i32(read(block, 13, 5));
  const G0 = i32(read(block, 18, 5));
  const G1 = i32(read(block, 23, 5));
  const B0 = i32(read(block, 28, 5));
  const B1 = i32(read(block, 33, 5));
  const A0 = i32(read(block, 38, 6));
  const A1 = i32(read(block, 44, 6));
  const I0 = read(block, 50, 31);
  const I1 = read(block, 81, 47);
  const r0 = widen(R0, 5);
  const r1 = widen(R1, 5);
  const g0 = widen(G0, 5);
  const g1 = widen(G1, 5);
  const b0 = widen(B0, 5);
  const b1 = widen(B1, 5);
  const a0 = widen(A0, 6);
  const a1 = widen(A1, 6);
  const apart = TURNS_4[TURN];
  for (let i = 0; i < 16; i++) {
    const w0 = WEIGHTS0_4[bits(I0, 2 * i - one(i > 0), 2 - one(i == 0))];
    const w1 = WEIGHTS1_4[bits(I1, 3 * i - one(i > 0), 3 - one(i == 0))];
    const r = mix(r0, r1, pick(SWAP, w0, w1));
    const g = mix(g0, g1, pick(SWAP, w0, w1));
    const b = mix(b0, b1, pick(SWAP, w0, w1));
    const a = mix(a0, a1, pick(SWAP, w1, w0));
    const red = pick(one(apart == 0), r, a);
    const green = pick(one(apart == 1), g, a);
    const blue = pick(one(apart == 2), b, a);
    const alpha = pick(apart, r, g, b, a);
    store<u8>(out + 4 * i, red, 0);
    store<u8>(out + 4 * i, green, 1);
    store<u8>(out + 4 * i, blue, 2);
    store<u8>(out + 4 * i, alpha, 3);
  }
}

// Mode 5: two planes of indices.
function mode5(block: usize, out: usize): void {
  const TURN = i32(read(block, 6, 2));
  const R0 = i32(read(block, 8, 7));
  const R1 = i32(read(block, 15, 7));
  const G0 = i32(read(block, 22, 7));
  const G1 = i32(read(block, 29, 7));
  const B0 = i32(read(block, 36, 7));
  const B1 = i32(read(block, 43, 7));
  const A0 = i32(read(block, 50, 8));
  const A1 = i32(read(block, 58, 8));
  const I0 = read(block, 66, 31);
  const I1 = read(block, 97, 31);
  const r0 = widen(R0, 7);
  const r1 = widen(R1, 7);
  const g0 = widen(G0, 7);
  const g1 = widen(G1, 7);
  const b0 = widen(B0, 7);
  const b1 = widen(B1, 7);
  const a0 = widen(A0, 8);
  const a1 = widen(A1, 8);
  const apart = TURNS_5[TURN];
  for (let i = 0; i < 16; i++) {
    const w0 = WEIGHTS0_5[bits(I0, 2 * i - one(i > 0), 2 - one(i == 0))];
    const w1 = WEIGHTS1_5[bits(I1, 2 * i - one(i > 0), 2 - one(i == 0))];
    const r = mix(r0, r1, w0);
    const g = mix(g0, g1, w0);
    const b = mix(b0, b1, w0);
    const a = mix(a0, a1, w1);
    const red = pick(one(apart == 0), r, a);
    const green = pick(one(apart == 1), g, a);
    const blue = pick(one(apart == 2), b, a);
    const alpha = pick(apart, r, g, b, a);
    store<u8>(out + 4 * i, red, 0);
    store<u8>(out + 4 * i, green, 1);
    store<u8>(out + 4 * i, blue, 2);
    store<u8>(out + 4 * i, alpha, 3);
  }
}

// Mode 6: one pair of endpoints.
function mode6(block: usize, out: usize): void {
  const R0 = i32(read(block, 7, 7));
  const R1 = i32(read(block, 14, 7));
  const G0 = i32(read(block, 21, 7));
  const G1 = i32(read(block, 28, 7));
  const B0 = i32(read(block, 35, 7));
  const B1 = i32(read(block, 42, 7));
  const A0 = i32(read(block, 49, 7));
  const A1 = i32(read(block, 56, 7));
  const P0 = i32(read(block, 63, 1));
  const P1 = i32(read(block, 64, 1));
  const I = read(block, 65, 63);
  const r0 = widen(2 * R0 + P0, 8);
  const g0 = widen(2 * G0 + P0, 8);
  const b0 = widen(2 * B0 + P0, 8);
  const a0 = widen(2 * A0 + P0, 8);
  const r1 = widen(2 * R1 + P1, 8);
  const g1 = widen(2 * G1 + P1, 8);
  const b1 = widen(2 * B1 + P1, 8);
  const a1 = widen(2 * A1 + P1, 8);
  for (let i = 0; i < 16; i++) {
    const index = bits(I, 4 * i - one(i > 0), 4 - one(i == 0));
    const red = mix(r0, r1, WEIGHTS_6[index]);
    const green = mix(g0, g1, WEIGHTS_6[index]);
    const blue = mix(b0, b1, WEIGHTS_6[index]);
    const alpha = mix(a0, a1, WEIGHTS_6[index]);
    store<u8>(out + 4 * i, red, 0);
    store<u8>(out + 4 * i, green, 1);
    store<u8>(out + 4 * i, blue, 2);
    store<u8>(out + 4 * i, alpha, 3);
  }
}

// Mode 7: 2 regions with endpoints.
function mode7(block: usize, out: usize): void {
  const SHAPE = i32(read(block, 8, 6));
  const R0 = i32(read(block, 14, 5));
  const R1 = i32(read(block, 19, 5));
  const R2 = i32(read(block, 24, 5));
  const R3 = i32(read(block, 29, 5));
  const G0 = i32(read(block, 34, 5));
  const G1 = i32(read(block, 39, 5));
  const G2 = i32(read(block, 44, 5));
  const G3 = i32(read(block, 49, 5));
  const B0 = i32(read(block, 54, 5));
  const B1 = i32(read(block, 59, 5));
  const B2 = i32(read(block, 64, 5));
  const B3 = i32(read(block, 69, 5));
  const A0 = i32(read(block, 74, 5));
  const A1 = i32(read(block, 79, 5));
  const A2 = i32(read(block, 84, 5));
  const A3 = i32(read(block, 89, 5));
  const P0 = i32(read(block, 94, 1));
  const P1 = i32(read(block, 95, 1));
  const P2 = i32(read(block, 96, 1));
  const P3 = i32(read(block, 97, 1));
  const I = read(block, 98, 30);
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
  for (let i = 0; i < 16; i++) {
    const region = SHAPES_OF_2[16 * SHAPE + i];
    const index = bits(I, 2 * i - one(i > 0) - one(i > anchor1), 2 - one(i == 0) - one(i == anchor1));
    const red = mix(pick(region, r0, r2), pick(region, r1, r3), WEIGHTS_7[index]);
    const green = mix(pick(region, g0, g2), pick(region, g1, g3), WEIGHTS_7[index]);
    const blue = mix(pick(region, b0, b2), pick(region, b1, b3), WEIGHTS_7[index]);
    const alpha = mix(pick(region, a0, a2), pick(region, a1, a3), WEIGHTS_7[index]);
    store<u8>(out + 4 * i, red, 0);
    store<u8>(out + 4 * i, green, 1);
    store<u8>(out + 4 * i, blue, 2);
    store<u8>(out + 4 * i, alpha, 3);
  }
}

export function run(block: usize, out: usize): void {
  const first = load<u8>(block);
  if ((first & 1) == 1) {
    mode0(block, out);
    return;
  }
  if ((first & 3) == 2) {
    mode1(block, out);
    return;
  }
  if ((first & 7) == 4) {
    mode2(block, out);
    return;
  }
  if ((first & 15) == 8) {
    mode3(block, out);
    return;
  }
  if ((first & 31) == 16) {
    mode4(block, out);
    return;
  }
  if ((first & 63) == 32) {
    mode5(block, out);
    return;
  }
  if ((first & 127) == 64) {
    mode6(block, out);
    return;
  }
  if ((first & 255) == 128) {
    mode7(block, out);
    return;
  }
  for (let i = 0; i < 16; i++) {
    store<u32>(out + 4 * i, 0);
  }
}

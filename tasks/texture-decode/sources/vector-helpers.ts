/** What givens call besides the notation. A vector holds two colours, in 16-bit lanes. */
export const VECTOR_HELPERS: Record<string, string> = {
  pack: `@inline function pack(r: i32, g: i32, b: i32, a: i32): i32 {
  return r | (g << 8) | (b << 16) | (a << 24);
}`,
  swapWithAlpha: `@inline function swapWithAlpha(colour: i32, channel: i32): i32 {
  const difference = ((colour >>> (8 * channel)) ^ (colour >>> 24)) & 255;
  return colour ^ (difference << (8 * channel)) ^ (difference << 24);
}`,
  insertZero: `// Gives an anchor's index its missing top bit, so that all indices have one width.
@inline function insertZero(list: u64, at: i32): u64 {
  const below = (u64(1) << u64(at)) - 1;
  return (list & below) | ((list & ~below) << 1);
}`,
  splat: `@inline function splat(value: i32): v128 {
  return i16x8.splat(i16(value));
}`,
  lanes: `// A packed colour, twice, in 16-bit lanes.
@inline function lanes(colour: i32): v128 {
  return i16x8.extend_low_i8x16_u(i32x4.splat(colour));
}`,
  wideLanes: `// A colour of up to 16 bits a channel, twice.
@inline function wideLanes(r: i32, g: i32, b: i32): v128 {
  return i64x2.splat(u64(u32(r | (g << 16))) | (u64(u32(b)) << 32));
}`,
  mixLanes: `@inline function mixLanes(a: v128, b: v128, weights: v128): v128 {
  const start = i16x8.add(i16x8.shl(a, 6), i16x8.splat(32));
  return i16x8.shr_u(i16x8.add(start, i16x8.mul(i16x8.sub(b, a), weights)), 6);
}`,
  storeColour: `// Clamps the first colour of a vector to bytes.
@inline function storeColour(to: usize, colour: v128): void {
  v128.store32_lane(to, i8x16.narrow_i16x8_u(colour, colour), 0);
}`,
  storeWideColour: `// Clamps a colour in 32-bit lanes to bytes.
@inline function storeWideColour(to: usize, colour: v128): void {
  storeColour(to, i16x8.narrow_i32x4_s(colour, colour));
}`,
  storeColours: `// Clamps four colours to bytes.
@inline function storeColours(to: usize, first: v128, second: v128): void {
  v128.store(to, i8x16.narrow_i16x8_u(first, second));
}`,
  copyColour: `// From the palette in scratch memory.
@inline function copyColour(out: usize, pixel: i32, entry: i32): void {
  store<i32>(out + 4 * pixel, load<i32>(SCRATCH + 4 * entry));
}`,
  blendColours: `// From two palettes in scratch memory.
@inline function blendColours(out: usize, pixel: i32, first: i32, second: i32, fromSecond: i32): void {
  store<i32>(out + 4 * pixel, (load<i32>(SCRATCH + 4 * first) & ~fromSecond) | (load<i32>(SCRATCH + 4 * second, 64) & fromSecond));
}`,
  copyAlpha: `@inline function copyAlpha(out: usize, pixel: i32, entry: i32): void {
  store<u8>(out + 4 * pixel, load<u8>(SCRATCH + entry), 3);
}`,
  infill: `// Stretches a grid to sixteen 16-bit weights.
@inline function infill(to: usize, grid: u64, points: i32, width: i32, levels: StaticArray<i32>, shares: usize): void {
  let top = i16x8.splat(128);
  let bottom = top;
  for (let point = 0; point < points; point++) {
    const level = splat(levels[bits(grid, width * point, width)]);
    top = i16x8.add(top, i16x8.mul(level, v128.load(shares + 32 * point)));
    bottom = i16x8.add(bottom, i16x8.mul(level, v128.load(shares + 32 * point, 16)));
  }
  v128.store(to, i16x8.shr_u(top, 8));
  v128.store(to, i16x8.shr_u(bottom, 8), 16);
}`,
};

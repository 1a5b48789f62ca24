// The best known version, which scores 0. It makes the four levels once, and picks each sample from them.
export function run(block: usize, out: usize): void {
  const a = <u32>load<u8>(block, 1);
  const b = <u32>load<u8>(block, 2);
  const middle = select<u32>(a | (b << 8), ((2 * a + b) / 3) | (((a + 2 * b) / 3) << 8), load<u8>(block) & 1);
  const levels = i32x4.splat(a | (middle << 8) | (b << 24));
  const moved = i16x8.mul(v128.load16_splat(block, 3), i16x8(16384, 4096, 1024, 256, 64, 16, 4, 1));
  const weights = i16x8.shr_u(moved, 14);
  v128.store64_lane(out, i8x16.swizzle(levels, i8x16.narrow_i16x8_u(weights, weights)), 0);
}

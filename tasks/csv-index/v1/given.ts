// Each set of bytes becomes a mask, in capitals, with a bit for each byte of the text. The rules then work on whole masks.
// c_0 to c_3 are the quarters of the text, and c1 and c2, where present, are the same one and two bytes earlier.

// The top bits of 64 lanes.
@inline function join(a: v128, b: v128, c: v128, d: v128): u64 {
  const low = u32(i8x16.bitmask(a) | (i8x16.bitmask(b) << 16)), high = u32(i8x16.bitmask(c) | (i8x16.bitmask(d) << 16));
  return u64(low) | (u64(high) << 32);
}

// Bit n is the xor of bits 0 to n.
@inline function prefixXor(x: u64): u64 {
  x ^= x << 1; x ^= x << 2; x ^= x << 4; x ^= x << 8; x ^= x << 16;
  return x ^ (x << 32);
}

export function run(block: usize, out: usize): void {
  // These are loaded, since the compiler would make a literal anew for each use.
  const all34 = v128.load8_splat(memory.data<i8>([34]));
  const all10 = v128.load8_splat(memory.data<i8>([10]));
  const all44 = v128.load8_splat(memory.data<i8>([44]));
  const c_0 = v128.load(block, 16), c_1 = v128.load(block, 32), c_2 = v128.load(block, 48), c_3 = v128.load(block, 64);
  let region = u64(load<u8>(block, 0)) & 1;
  let strings: u64 = 0, ends: u64 = 0;

  // Strings
  const QUOTE = join(i8x16.eq(c_0, all34), i8x16.eq(c_1, all34), i8x16.eq(c_2, all34), i8x16.eq(c_3, all34));
  const inside = prefixXor((QUOTE) ^ region);
  region = inside >> 63;
  strings |= inside;

  // Fields
  const SEPARATOR = join(
    v128.or(i8x16.eq(c_0, all10), i8x16.eq(c_0, all44)),
    v128.or(i8x16.eq(c_1, all10), i8x16.eq(c_1, all44)),
    v128.or(i8x16.eq(c_2, all10), i8x16.eq(c_2, all44)),
    v128.or(i8x16.eq(c_3, all10), i8x16.eq(c_3, all44)),
  );
  ends |= SEPARATOR & ~inside;

  store<u8>(out, u8(region), 0);
  store<u64>(out, strings, 16);
  store<u64>(out, ends, 24);
}

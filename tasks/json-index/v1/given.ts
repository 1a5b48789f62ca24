// Each set of bytes becomes a mask, in capitals, with a bit for each byte of the text. The rules then work on whole masks.
// c_0 to c_3 are the quarters of the text, and c1 and c2, where present, are the same one and two bytes earlier.

// The top bits of 64 lanes.
@inline function join(a: v128, b: v128, c: v128, d: v128): u64 {
  const low = u32(i8x16.bitmask(a) | (i8x16.bitmask(b) << 16)), high = u32(i8x16.bitmask(c) | (i8x16.bitmask(d) << 16));
  return u64(low) | (u64(high) << 32);
}

// The bytes that follow those of a mask.
@inline function after(mask: u64, carry: u64): u64 {
  return (mask << 1) | carry;
}

// Bit n is the xor of bits 0 to n.
@inline function prefixXor(x: u64): u64 {
  x ^= x << 1; x ^= x << 2; x ^= x << 4; x ^= x << 8; x ^= x << 16;
  return x ^ (x << 32);
}

// The first, third, fifth bit and so on of each run. A borrow tells whether it starts at an odd place (simdjson).
@inline function everyOther(runs: u64): u64 {
  const ODD: u64 = 0xaaaaaaaaaaaaaaaa;
  return ((((runs << 1) | ODD) - runs) ^ ODD) & runs;
}

export function run(block: usize, out: usize): void {
  // These are loaded, since the compiler would make a literal anew for each use.
  const all15 = v128.load8_splat(memory.data<i8>([15]));
  const all92 = v128.load8_splat(memory.data<i8>([92]));
  const all34 = v128.load8_splat(memory.data<i8>([34]));
  const table3 = v128.load(memory.data<i8>([1, 0, 3, 2, 5, 4, 7, 6, 9, 8, 58, 123, 44, 125, 15, 14]));
  const all32 = v128.load8_splat(memory.data<i8>([32]));
  const table5 = v128.load(memory.data<i8>([32, 0, 3, 2, 5, 4, 7, 6, 9, 9, 10, 10, 13, 13, 15, 14]));
  const all31 = v128.load8_splat(memory.data<i8>([31]));
  const c_0 = v128.load(block, 16), c_1 = v128.load(block, 32), c_2 = v128.load(block, 48), c_3 = v128.load(block, 64);
  const low_0 = v128.and(c_0, all15);
  const low_1 = v128.and(c_1, all15);
  const low_2 = v128.and(c_2, all15);
  const low_3 = v128.and(c_3, all15);
  let escaping = u64(load<u8>(block, 0)) & 1;
  let region = u64(load<u8>(block, 1)) & 1;
  let inScalar = u64(load<u8>(block, 2)) & 1;
  let strings: u64 = 0, starts: u64 = 0, errors: u64 = 0;

  // Escapes
  const ESCAPE = join(i8x16.eq(c_0, all92), i8x16.eq(c_1, all92), i8x16.eq(c_2, all92), i8x16.eq(c_3, all92));
  let escaped = escaping;
  if (ESCAPE) {
    const escapes = everyOther(ESCAPE & ~escaping);
    escaped |= escapes << 1;
    escaping = escapes >> 63;
  }
  else escaping = 0;

  // Strings
  const QUOTE = join(i8x16.eq(c_0, all34), i8x16.eq(c_1, all34), i8x16.eq(c_2, all34), i8x16.eq(c_3, all34));
  const inside = prefixXor((QUOTE & ~escaped) ^ region);
  region = inside >> 63;
  strings |= inside;

  // Structurals
  const OPERATOR = join(
    i8x16.eq(i8x16.swizzle(table3, low_0), v128.or(c_0, all32)),
    i8x16.eq(i8x16.swizzle(table3, low_1), v128.or(c_1, all32)),
    i8x16.eq(i8x16.swizzle(table3, low_2), v128.or(c_2, all32)),
    i8x16.eq(i8x16.swizzle(table3, low_3), v128.or(c_3, all32)),
  );
  const BLANK = join(
    i8x16.eq(i8x16.swizzle(table5, low_0), c_0),
    i8x16.eq(i8x16.swizzle(table5, low_1), c_1),
    i8x16.eq(i8x16.swizzle(table5, low_2), c_2),
    i8x16.eq(i8x16.swizzle(table5, low_3), c_3),
  );
  const CONTROL = join(i8x16.le_u(c_0, all31), i8x16.le_u(c_1, all31), i8x16.le_u(c_2, all31), i8x16.le_u(c_3, all31));
  const quotes = QUOTE & ~escaped;
  const unquoted = ~(OPERATOR | BLANK | quotes);
  starts |= (OPERATOR | ~(BLANK | after(unquoted, inScalar))) & ~(inside ^ quotes);
  inScalar = unquoted >> 63;
  errors |= CONTROL & inside;

  store<u8>(out, u8(escaping), 0);
  store<u8>(out, u8(region), 1);
  store<u8>(out, u8(inScalar), 2);
  store<u64>(out, strings, 16);
  store<u64>(out, starts, 24);
  store<u64>(out, errors, 32);
}

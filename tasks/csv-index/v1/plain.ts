const QUOTE = 34;

// For each byte, a bit for each set that holds it.
const SEPARATOR = 1 << 0;
const SETS = memory.data<i32>([
  0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0,
  0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
  0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0,
  0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
  0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
  0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
  0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
  0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
  0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
  0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
  0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
  0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
  0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
  0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
  0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
  0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
]);

export function run(block: usize, out: usize): void {
  let region: i32 = load<u8>(block, 0) & 1;
  let strings: u64 = 0, ends: u64 = 0;
  for (let at = block, bit: u64 = 1; bit; at++, bit <<= 1) {
    const c: i32 = load<u8>(at, 16);
    const sets = load<i32>(4 * c, SETS);
    // Strings
    if (!region) {
      if ((c == QUOTE)) region = 1;
    }
    else if (region == 1) { if ((c == QUOTE)) region = 0; }
    if (region) strings |= bit;
    const bitOutside: u64 = region ? 0 : bit;
    // Fields
    if ((sets & SEPARATOR)) ends |= bitOutside;
  }
  store<u8>(out, region, 0);
  store<u64>(out, strings, 16);
  store<u64>(out, ends, 24);
}

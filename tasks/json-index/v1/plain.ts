const ESCAPE = 92;
const QUOTE = 34;

// For each byte, a bit for each set that holds it.
const OPERATOR = 1 << 0;
const BLANK = 1 << 1;
const CONTROL = 1 << 2;
const SETS = memory.data<i32>([
  4, 4, 4, 4, 4, 4, 4, 4, 4, 6, 6, 4, 5, 6, 4, 4,
  4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 5, 4, 4, 4, 4, 4,
  2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0,
  0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0,
  0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
  0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 0,
  0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
  0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 0,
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
  let escaping: i32 = load<u8>(block, 0) & 1;
  let region: i32 = load<u8>(block, 1) & 1;
  let inScalar: i32 = load<u8>(block, 2) & 1;
  let strings: u64 = 0, starts: u64 = 0, errors: u64 = 0;
  for (let at = block, bit: u64 = 1; bit; at++, bit <<= 1) {
    const c: i32 = load<u8>(at, 16);
    const sets = load<i32>(4 * c, SETS);
    // Escapes
    const escaped = escaping;
    escaping = (c == ESCAPE) && !escaped ? 1 : 0;
    // Strings
    if (!region) {
      if ((c == QUOTE) && !escaped) region = 1;
    }
    else if (region == 1) { if ((c == QUOTE) && !escaped) region = 0; }
    if (region) strings |= bit;
    // Structurals
    const isQuote = (c == QUOTE) && !escaped;
    const isScalar = !(sets & OPERATOR) && !(sets & BLANK);
    const wasOutside = isQuote ? region != 0 : region == 0;
    if (wasOutside && (isScalar ? !inScalar : !(sets & BLANK))) starts |= bit;
    inScalar = isScalar && !isQuote ? 1 : 0;
    if (region && (sets & CONTROL)) errors |= bit;
  }
  store<u8>(out, escaping, 0);
  store<u8>(out, region, 1);
  store<u8>(out, inScalar, 2);
  store<u64>(out, strings, 16);
  store<u64>(out, starts, 24);
  store<u64>(out, errors, 32);
}

import { HIGH_BYTES, without } from "../bytes.js";
import { type Format, spelledOf } from "../format.js";
import { BY_NIBBLES } from "./byte-sets.js";

const SPELLED = {
  define: `function define(byte: i32, text: u64, length: u64): void {
  store<u64>(SPELLINGS + 8 * byte, text | (length << 56));
}`,
  defineNumber: `function defineNumber(byte: i32, prefix: u64, before: i32, radix: i32, least: i32, ten: i32, end: u64): void {
  let text = end;
  let length = end ? 1 : 0;
  for (let rest = byte; rest > 0 || least > 0; rest /= radix, least--, length++)
    text = (text << 8) | <u64>(rest % radix < 10 ? 0x30 + (rest % radix) : ten - 10 + (rest % radix));
  define(byte, prefix | (text << (8 * before)), before + length);
}`,
  append: `function append(text: usize, length: i32, byte: u32): i32 {
  for (let n = 0; n < <i32>load<u8>(SPELLINGS + 8 * byte + 7); n++)
    store<u8>(text + length++, load<u8>(SPELLINGS + 8 * byte + n));
  return length;
}`,
  put: `// Writes a byte's spelling at an offset in the output, and returns the offset after it.
@inline
function put(to: u32, byte: u32): u32 {
  const entry = load<u64>(byte << 3, SPELLINGS);
  store<u64>(to, entry, OUT);
  return to + <u32>(entry >> 56);
}`,
};

const UNSPELLED = {
  append: `function append(text: usize, length: i32, byte: u32): i32 {
  store<u8>(text + length, byte);
  return length + 1;
}`,
  put: `@inline
function put(to: u32, byte: u32): u32 {
  store<u8>(to, byte, OUT);
  return to + 1;
}`,
};

const SPELLED_POINT = `@inline
function putPoint(point: u32): u32 {
  if (point < 0x80) return put(0, point);
  const to = point < 0x800 ? put(0, 0xc0 | (point >> 6)) : put(put(0, 0xe0 | (point >> 12)), 0x80 | ((point >> 6) & 0x3f));
  return put(to, 0x80 | (point & 0x3f));
}`;

const UNSPELLED_POINT = `@inline
function putPoint(point: u32): u32 {
  if (point < 0x80) return put(0, point);
  if (point < 0x800) {
    store<u16>(OUT, (point >> 6) | ((point & 0x3f) << 8) | 0x80c0);
    return 2;
  }
  store<u32>(OUT, (point >> 12) | ((point << 2) & 0x3f00) | ((point & 0x3f) << 16) | 0x8080e0);
  return 3;
}`;

export function givenHelpers(format: Format): Record<string, string> {
  const spellsHighBytes = without(HIGH_BYTES, spelledOf(format)) !== HIGH_BYTES;
  return {
    byteAt: "@inline\nfunction byteAt(offset: u32): u32 {\n  return load<u8>(offset, WINDOW);\n}",
    byNibbles: BY_NIBBLES,
    ...(format.spellings.length > 0 ? SPELLED : UNSPELLED),
    putSingle: `@inline
function putSingle(to: u32, byte: u32): u32 {
  const entry = load<u64>(byte << 3, SINGLES);
  store<u64>(to, entry, OUT);
  return to + <u32>(entry >> 56);
}`,
    putPoint: spellsHighBytes ? SPELLED_POINT : UNSPELLED_POINT,
  };
}

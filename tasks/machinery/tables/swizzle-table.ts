import { tableCode } from "../generated.js";

/** A swizzle writes 0 for this index. */
const NO_BYTE = 0xff;
const KEYS = 256;

/** An AssemblyScript table with one swizzle of `width` bytes for each 8-bit key, filled up with NO_BYTE. */
export function swizzleTable(name: string, width: 8 | 16, indicesFor: (key: number) => number[]): string {
  const bytes = Buffer.alloc(KEYS * width, NO_BYTE);
  for (let key = 0; key < KEYS; key++) bytes.set(indicesFor(key), key * width);
  const words = Array.from({ length: bytes.length / 8 }, (_, word) => bytes.readBigUInt64LE(8 * word));
  return tableCode(
    name,
    "u64",
    words.map((word) => `0x${word.toString(16).padStart(16, "0")}`),
  );
}

export function hasBit(key: number, bit: number): boolean {
  return ((key >> bit) & 1) === 1;
}

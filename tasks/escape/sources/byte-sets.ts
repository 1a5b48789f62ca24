import { sum, times } from "../../machinery/families/drawing.js";
import type { Code } from "../../machinery/families/emit.js";
import { hex, rangesOf } from "../bytes.js";

const MOST_COMPARED = 4;

/** Vector code that finds the bytes of a set. */
export interface Finder {
  constants: Code;
  /** An expression with a bit for each lane of the vector that is in the set. */
  mask(vector: string): string;
}

/** The compiler keeps a loaded vector in a local, but makes a `splat` anew at each use. */
export function splat(name: string, byte: number): string {
  return `const ${name} = v128.load8_splat(memory.data<u8>([${hex(byte & 0xff)}]));`;
}

function byComparing(name: string, ranges: [number, number][]): Finder {
  const tests = ranges.map(([first, last], n) => {
    const bound = `${name}${n}`;
    const against = (compare: string, byte: number) => ({
      constants: [splat(bound, byte)],
      test: (vector: string) => `i8x16.${compare}(${vector}, ${bound})`,
    });
    if (first === last) return against("eq", first);
    if (first === 0) return against("le_u", last);
    if (last === 0xff) return against("ge_u", first);
    return {
      constants: [splat(bound, first), splat(`${bound}Span`, last - first)],
      test: (vector: string) => `i8x16.le_u(i8x16.sub(${vector}, ${bound}), ${bound}Span)`,
    };
  });
  return {
    constants: tests.map(({ constants }) => constants),
    mask: (vector) =>
      `i8x16.bitmask(${tests.map(({ test }) => test(vector)).reduce((a, b) => `v128.or(${a}, ${b})`)})`,
  };
}

/** For each high nibble, a bit for each low nibble in the set. */
function rowsOf(bytes: string): number[] {
  const has = (row: number, column: number) => bytes.includes(String.fromCharCode(16 * row + column));
  return times(16, (row) => sum(times(16, (column) => (has(row, column) ? 1 << column : 0))));
}

const patternsOf = (bytes: string) => [...new Set(rowsOf(bytes))].filter((row) => row !== 0);

/** Whether `finderOf` can take the set: a byte has a bit for each different row. */
export function isFindable(bytes: string): boolean {
  return patternsOf(bytes).length <= 8;
}

/** Langdale and Lemire's classifier: a byte is in the set if the entries of its two nibbles share a bit. */
function byNibbles(name: string, bytes: string): Finder {
  const patterns = patternsOf(bytes);
  const low = times(16, (column) => sum(patterns.map((row, bit) => ((row >> column) & 1) << bit)));
  const high = rowsOf(bytes).map((row) => (row === 0 ? 0 : 1 << patterns.indexOf(row)));
  const table = (suffix: string, entries: number[]) =>
    `const ${name}${suffix} = v128.load(memory.data<u8>([${entries.join(", ")}]));`;
  return {
    constants: [table("Low", low), table("High", high), splat(`${name}Nibble`, 15), splat(`${name}One`, 1)],
    mask: (vector) => `byNibbles(${vector}, ${name}Low, ${name}High, ${name}Nibble, ${name}One)`,
  };
}

export const BY_NIBBLES = `// A byte is in the set if the entries of its two nibbles share a bit.
@inline
function byNibbles(bytes: v128, lows: v128, highs: v128, nibble: v128, one: v128): i32 {
  const low = i8x16.swizzle(lows, v128.and(bytes, nibble));
  const high = i8x16.swizzle(highs, v128.and(i16x8.shr_u(bytes, 4), nibble));
  return i8x16.bitmask(i8x16.ge_u(v128.and(low, high), one));
}`;

export function finderOf(name: string, bytes: string): Finder {
  const ranges = rangesOf(bytes);
  return ranges.length <= MOST_COMPARED ? byComparing(name, ranges) : byNibbles(name, bytes);
}

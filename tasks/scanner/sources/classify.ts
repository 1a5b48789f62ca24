import { times } from "../../machinery/families/drawing.js";
import { runsOf } from "../format.js";

/** A signed comparison tests the buckets, so the top bit holds none. */
const BUCKETS = 7;

const signed = (byte: number) => ((byte & 255) << 24) >> 24;
const table = (entries: readonly number[]) => `table(${entries.map(signed).join(", ")})`;

function inRun([first, last]: readonly number[]): string {
  if (first === last) return `i8x16.eq(c, splat(${signed(first)}))`;
  if (first === 128)
    return last === 255 ? "i8x16.lt_s(c, splat(0))" : `i8x16.lt_s(c, splat(${signed(last + 1)}))`;
  if (last === 255) return `i8x16.ge_u(c, splat(${signed(first)}))`;
  if (first === 0) return `i8x16.le_u(c, splat(${signed(last)}))`;
  return `i8x16.lt_s(i8x16.add(c, splat(${signed(128 - first)})), splat(${signed(129 + last - first)}))`;
}

/** If no two bytes share their low nibble, that looks up the one byte that can match (simdjson). */
function byLowNibble(bytes: readonly number[], vector: string): string | undefined {
  if (new Set(bytes.map((byte) => byte & 15)).size < bytes.length) return undefined;
  const entries = times(16, (low) => bytes.find((byte) => (byte & 15) === low) ?? low ^ 1);
  return `i8x16.eq(i8x16.swizzle(${table(entries)}, low), ${vector})`;
}

/** High nibbles that have the same low nibbles in a set make one bucket. */
function bucketsOf(bytes: readonly number[]): { lows: number; highs: number }[] {
  const rows = times(16, (high) =>
    bytes.reduce((row, byte) => row | (byte >> 4 === high ? 1 << (byte & 15) : 0), 0),
  );
  return [...new Set(rows)]
    .filter((lows) => lows !== 0)
    .map((lows) => ({
      lows,
      highs: rows.reduce((all, row, high) => all | (row === lows ? 1 << high : 0), 0),
    }));
}

/**
 * For each set, an expression of the vector `c` and its nibbles `low` and `high`. Sets that need both nibbles
 * share pairs of tables (Hyperscan's shufti), whose look-ups are `shared`.
 */
export function classify(sets: readonly [string, number[]][]): {
  tests: Record<string, string>;
  shared: Record<string, string>;
} {
  const packs: ReturnType<typeof bucketsOf>[] = [];
  const byBuckets = (bytes: number[]) => {
    const buckets = bucketsOf(bytes);
    let pack = packs.findIndex(({ length }) => length + buckets.length <= BUCKETS);
    if (pack < 0) pack = packs.push([]) - 1;
    const bits = (2 ** buckets.length - 1) << packs[pack].length;
    packs[pack].push(...buckets);
    return `i8x16.gt_s(v128.and(buckets${pack}, splat(${bits})), splat(0))`;
  };
  const testOf = (bytes: number[]): string => {
    const runs = runsOf(bytes);
    if (runs.length === 1) return inRun(runs[0]);
    if (bytes.length === 2) return `v128.or(${bytes.map((byte) => inRun([byte, byte])).join(", ")})`;
    const ignoresCase = bytes.every((byte) => bytes.includes(byte ^ 32));
    const lower = bytes.filter((byte) => byte & 32);
    if (ignoresCase && runsOf(lower).length === 1)
      return inRun(runsOf(lower)[0]).replace("(c,", "(v128.or(c, splat(32)),");
    const folded = ignoresCase ? byLowNibble(lower, "v128.or(c, splat(32))") : undefined;
    return byLowNibble(bytes, "c") ?? folded ?? byBuckets(bytes);
  };
  const tests = Object.fromEntries(sets.map(([name, bytes]) => [name, testOf(bytes)]));
  const shared = packs.map((buckets, pack) => {
    const of = (side: "lows" | "highs") =>
      table(
        times(16, (nibble) => buckets.reduce((bits, one, n) => bits | (((one[side] >> nibble) & 1) << n), 0)),
      );
    return [
      `buckets${pack}`,
      `v128.and(i8x16.swizzle(${of("lows")}, low), i8x16.swizzle(${of("highs")}, high))`,
    ];
  });
  return { tests, shared: Object.fromEntries(shared) };
}

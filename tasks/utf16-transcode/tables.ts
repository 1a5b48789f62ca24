import type { Regions } from "../machinery/generated.js";
import { hasBit, swizzleTable } from "../machinery/tables/swizzle-table.js";

/** Unit n has its last byte at 2n, and its lead at 2n + 1. */
function packTwo(key: number): number[] {
  return [0, 1, 2, 3, 4, 5, 6, 7].flatMap((n) => (hasBit(key, n) ? [2 * n + 1, 2 * n] : [2 * n]));
}

/** Unit n has its three bytes in order from 3n, and a shorter unit keeps the last of them. */
function packThree(key: number): number[] {
  return [0, 1, 2, 3].flatMap((n) => {
    const extra = Number(hasBit(key, 2 * n)) + Number(hasBit(key, 2 * n + 1));
    return [3 * n, 3 * n + 1, 3 * n + 2].slice(2 - extra);
  });
}

export function generate(): Regions {
  return {
    "v1/given.ts": [
      "// By the mask of the units, out of eight, that take two bytes: the swizzle that gives their UTF-8.",
      swizzleTable("PACK_TWO", 16, packTwo),
      "// Likewise for four units of any length, by the bits that `writeMixed` returns.",
      swizzleTable("PACK_THREE", 16, packThree),
    ].join("\n"),
  };
}

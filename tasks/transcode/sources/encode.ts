import { times } from "../../machinery/families/drawing.js";
import type { Code } from "../../machinery/families/emit.js";
import { hex, type Spelling, wordOf } from "../format.js";
import { either, type Lanes } from "./lanes.js";

/** Each lane's bytes in one spelling, given that no value is above `most`. Fields that move equally far move together. */
function spelled(lanes: Lanes, { bias, bytes }: Spelling, most: number): string {
  const source = bias ? lanes.op("sub", "values", lanes.all(bias)) : "values";
  const masks = new Map<number, number>();
  for (const [place, { shift, bits }] of bytes.entries())
    masks.set(8 * place - shift, (masks.get(8 * place - shift) ?? 0) + (2 ** bits - 1) * 2 ** (8 * place));
  const used = 2 ** (32 - Math.clz32(most - bias)) - 1;
  const parts = [...masks].map(([distance, mask]) => {
    const moved =
      distance === 0 ? source : lanes.op(distance > 0 ? "shl" : "shr_u", source, Math.abs(distance));
    const reached = Math.floor(used * 2 ** distance) & (2 ** (8 * bytes.length) - 1);
    const isExact = (reached & ~mask & (distance > 0 ? -1 << distance : -1)) === 0;
    return isExact ? moved : `v128.and(${moved}, ${lanes.all(mask)})`;
  });
  const tags = wordOf(bytes.map(({ tag }) => tag));
  return either(tags ? [...parts, lanes.all(tags)] : parts);
}

export interface Encoding {
  /** Writes `values` at the offset `written`. */
  code: Code;
  /** The bytes of the first so many lanes. */
  sizeOf(count: number | string): string;
}

export function encode(lanes: Lanes, spellings: readonly Spelling[], most: number, at: string): Encoding {
  const lengths = spellings.map(({ bytes }) => bytes.length);
  const texts = spellings.map((spelling, n) =>
    spelled(lanes, spelling, (spellings[n + 1]?.least ?? most + 1) - 1),
  );
  const store = (vector: string) => `v128.store(${at}, ${vector}, OUT);`;
  if (spellings.length === 1) {
    const [length] = lengths;
    const kept = times(16, (n) => n).filter((n) => n % lanes.bytes < length);
    return {
      code: store(
        length === lanes.bytes ? texts[0] : `i8x16.swizzle(${texts[0]}, ${lanes.named("pack", kept)})`,
      ),
      sizeOf: (count) => (typeof count === "number" ? `${length * count}` : `${length} * ${count}`),
    };
  }

  // The key has each lane's length less one: in the top bit of each of its halves, if it has four bytes.
  const marksOf = (length: number) => ((length - 1) & 1) * 0x8000 + ((length - 1) >> 1) * 0x80000000;
  const changes = lengths.slice(1).map((length, n) => {
    const change = (marksOf(length) ^ marksOf(lengths[n])) >>> 0;
    return lanes.bytes === 2 || change === 0x80008000
      ? `from${n + 1}`
      : `v128.and(from${n + 1}, ${lanes.all(change)})`;
  });
  const marks = `i16x8.bitmask(${changes.reduce((a, b) => `v128.xor(${a}, ${b})`)})`;
  const table = `PACK_${lanes.bits}`;
  const keyBits = lanes.bytes / 2;
  return {
    code: [
      spellings
        .slice(1)
        .map(({ least }, n) => `const from${n + 1} = ${lanes.op("ge_u", "values", lanes.all(least))};`),
      `let text = ${texts[0]};`,
      texts.slice(1).map((text, n) => `text = v128.bitselect(${text}, text, from${n + 1});`),
      `const lengths = ${marks}${lengths[0] > 1 ? ` ^ ${hex(0x55 * (lengths[0] - 1))}` : ""};`,
      store(`i8x16.swizzle(text, v128.load(lengths << 4, ${table}))`),
    ],
    sizeOf(count) {
      const all = typeof count === "number" && (lengths[0] === 1 || count * keyBits === 8);
      const key = all ? "lengths" : `lengths & ((1 << (${keyBits} * ${count})) - 1)`;
      return `${count} + ${lanes.bytes === 2 ? `popcnt(${key})` : `i32(load<u8>(${key}, EXTRA_BYTES))`}`;
    },
  };
}

/** Bit n of a block is bit n % 8 of its byte n / 8. */
export type FixedBits = [bit: number, value: number][];

/** The inputs that have these bits. */
export interface Case {
  name: string;
  fixed: FixedBits;
}

/** From bit 0 up: 0 and 1 are fixed, each value of a * is a case of its own, and a . or any later bit is free. */
export interface CasePattern {
  name: string;
  bits: string;
}

export const EVERY_INPUT: CasePattern = { name: "the one case", bits: "" };

const placesOf = (bits: string, marks: string) =>
  [...bits].flatMap((mark, bit) => (marks.includes(mark) ? [bit] : []));

export function caseCount(patterns: readonly CasePattern[]): number {
  return patterns.reduce((sum, { bits }) => sum + 2 ** placesOf(bits, "*").length, 0);
}

export function casesOfPatterns(patterns: readonly CasePattern[]): Case[] {
  return patterns.flatMap(({ name, bits }) => {
    const [given, each] = [placesOf(bits, "01"), placesOf(bits, "*")];
    return Array.from({ length: 2 ** each.length }, (_, setting) => ({
      name: each.length > 0 ? `${name} (setting ${setting})` : name,
      fixed: [
        ...given.map((bit) => [bit, Number(bits[bit])]),
        ...each.map((bit, n) => [bit, (setting >> n) & 1]),
      ] as FixedBits,
    }));
  });
}

/** Bits that put an input outside every pattern, if there are any. */
export function uncovered(patterns: readonly CasePattern[]): FixedBits | undefined {
  // Invariant: `open` holds what each pattern that agrees with `chosen` still asks for.
  const search = (open: readonly number[][], chosen: FixedBits): FixedBits | undefined => {
    if (open.length === 0) return chosen;
    const shortest = open.reduce((a, b) => (b.length < a.length ? b : a));
    if (shortest.length === 0) return undefined;
    const bit = shortest[0] >> 1;
    for (const value of [1 - (shortest[0] & 1), shortest[0] & 1]) {
      const agreeing = open.filter((asks) => !asks.includes(2 * bit + 1 - value));
      const found = search(
        agreeing.map((asks) => asks.filter((ask) => ask >> 1 !== bit)),
        [...chosen, [bit, value]],
      );
      if (found) return found;
    }
    return undefined;
  };
  return search(
    patterns.map(({ bits }) => placesOf(bits, "01").map((bit) => 2 * bit + Number(bits[bit]))),
    [],
  );
}

/** A block with the fixed bits, and the low byte of `filler` in the rest of each byte. */
export function fillFreeBits(bytes: number, fixed: FixedBits, filler: () => number): Uint8Array {
  const block = new Uint8Array(bytes);
  for (let at = 0; at < bytes; at++) block[at] = filler();
  for (const [bit, value] of fixed)
    block[bit >> 3] = (block[bit >> 3] & ~(1 << (bit & 7))) | (value << (bit & 7));
  return block;
}

export function blockOf(bytes: number, fixed: FixedBits): Uint8Array {
  return fillFreeBits(bytes, fixed, () => 0);
}

import { unitOf } from "./abi.js";
import { NO_BOUNDARY, type Reading, type SpecReader } from "./spec-reader.js";

/** Enough for a window of one class with no repeat, so that a step that scrambles a block shows it. */
const SAMPLES_PER_CLASS = 64;
/** Bounds the screen's time for a spec with very many classes. The proof needs none of this. */
const MAX_CLASSES = 12;

/** Tokens are of one class if they are as long, and their outputs are as long. */
export interface TokenClass {
  /** Different valid tokens. There is at least one. */
  samples: Uint8Array[];
  /** The first sample with one byte changed to any value: mostly no token, or one of another class. */
  variants: Uint8Array[];
  /** The variants on either side of a change in what the spec makes of them, and the sample cut short. */
  edges: Uint8Array[];
}

const classKey = (consumed: number, written: number): number => consumed | (written << 8);

/** Finds the classes that the workload holds, and then those that are one changed byte away from a known one. */
export function tokenClasses(reader: SpecReader, workload: Reading): TokenClass[] {
  const samplesByKey = workloadSamples(workload);
  const classes: TokenClass[] = [];
  // A map's iterator also visits the entries that the loop adds.
  for (const samples of samplesByKey.values()) {
    if (classes.length === MAX_CLASSES) break;
    const [sample] = samples;
    const found: TokenClass = { samples, variants: [], edges: [] };
    for (let position = 0; position < sample.length; position++) {
      const variants = Array.from({ length: 256 }, (_, byte) => sample.with(position, byte));
      const keys = variants.map((variant) => {
        const token = reader.firstToken(variant);
        if (!token) return undefined;
        const key = classKey(token.consumed, token.output.length);
        if (!samplesByKey.has(key)) samplesByKey.set(key, [variant.subarray(0, token.consumed)]);
        return key;
      });
      const isEdge = (byte: number) =>
        keys[byte] !== keys[Math.max(byte - 1, 0)] || keys[byte] !== keys[Math.min(byte + 1, 255)];
      // Signed compares and sign bits go wrong at these, whatever the spec says.
      const isExtreme = (byte: number) => keys[byte] !== undefined && [0, 0x7f, 0x80, 0xff].includes(byte);
      found.variants.push(...variants);
      found.edges.push(...variants.filter((_, byte) => isEdge(byte) || isExtreme(byte)));
    }
    const unit = unitOf(reader.padding);
    for (let cut = unit; cut < sample.length; cut += unit) {
      found.edges.push(sample.subarray(0, cut), sample.subarray(cut));
    }
    classes.push(found);
  }
  return classes;
}

function workloadSamples({ text, spans, outputAt }: Reading): Map<number, Uint8Array[]> {
  const samplesByKey = new Map<number, Uint8Array[]>();
  const seen = new Set<string>();
  const consider = (key: number, token: Uint8Array): void => {
    const samples = samplesByKey.get(key) ?? [];
    if (samples.length === SAMPLES_PER_CLASS || seen.has(token.join())) return;
    seen.add(token.join());
    samplesByKey.set(key, [...samples, token]);
  };
  // A class may have fewer different tokens than are wanted, so only its first occurrences are looked at.
  const occurrences = new Uint32Array(2 ** 16);
  for (const { start, end } of spans) {
    for (let at = start, next = at + 1; next <= end; next++) {
      if (outputAt[next] === NO_BOUNDARY) continue;
      const key = classKey(next - at, outputAt[next] - outputAt[at]);
      if (occurrences[key]++ < 8 * SAMPLES_PER_CLASS) consider(key, new Uint8Array(text.subarray(at, next)));
      at = next;
    }
  }
  return samplesByKey;
}

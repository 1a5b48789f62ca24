import { type Bit, FALSE } from "../prover/symbolic/diagrams.js";
import type { Terms } from "./terms.js";

const MOST_INPUTS = 20;
/** The first five inputs take all their values within a word, a value at each of its 32 places. */
const PATTERNS = [0xaaaaaaaa, 0xcccccccc, 0xf0f0f0f0, 0xff00ff00, 0xffff0000];
const WORDS_AT_A_TIME = 32;

/** Evaluates a term on every value of its inputs. False also if there are too many, or it rests on an opaque one. */
export function isNeverTrue(terms: Terms, f: Bit): boolean {
  const inputs = terms.sets.members(terms.dependenceOf([f])).map((index) => terms.input(index));
  if (inputs.length > MOST_INPUTS) return false;
  // Each term has a row of words, after the rows that it needs. A place is twice a row, plus 1 for its complement.
  const rows = new Map([FALSE, ...inputs].map((bit, row) => [bit, row]));
  const choices: number[] = [];
  const placeOf = (bit: Bit): number => 2 * (rows.get(bit & ~1) as number) + (bit & 1);
  for (const pending = [f & ~1]; pending.length > 0; ) {
    const term = pending[pending.length - 1];
    terms.charge(4);
    if (rows.has(term)) {
      pending.pop();
      continue;
    }
    const choice = terms.asChoice(term);
    if (!choice) return false;
    const missing = choice.map((bit) => bit & ~1).filter((bit) => !rows.has(bit));
    pending.push(...missing);
    if (missing.length > 0) continue;
    choices.push(...choice.map(placeOf));
    rows.set(term, rows.size);
  }

  const allWords = 2 ** Math.max(0, inputs.length - PATTERNS.length);
  const width = Math.min(allWords, WORDS_AT_A_TIME);
  const values = new Int32Array(rows.size * width);
  const result = placeOf(f);
  // Downwards, since a high bit of a sum is soonest found true where the inputs are.
  for (let first = allWords - width; first >= 0; first -= width) {
    terms.charge((values.length >> 4) + 1);
    for (const n of inputs.keys()) {
      for (let word = 0; word < width; word++) {
        values[(n + 1) * width + word] = PATTERNS[n] ?? -(((first + word) >> (n - PATTERNS.length)) & 1);
      }
    }
    evaluate(choices, values, width, (inputs.length + 1) * width);
    const row = values.subarray((result >> 1) * width, ((result >> 1) + 1) * width);
    if (row.some((word) => word !== -(result & 1))) return false;
  }
  return true;
}

/** Fills the rows from the index `start` on. */
function evaluate(choices: readonly number[], values: Int32Array, width: number, start: number): void {
  for (let at = 0, to = start; at < choices.length; at += 3, to += width) {
    const condition = (choices[at] >> 1) * width;
    const high = (choices[at + 1] >> 1) * width;
    const low = (choices[at + 2] >> 1) * width;
    const flipCondition = -(choices[at] & 1);
    const flipHigh = -(choices[at + 1] & 1);
    const flipLow = -(choices[at + 2] & 1);
    for (let word = 0; word < width; word++) {
      const holds = values[condition + word] ^ flipCondition;
      values[to + word] =
        (holds & (values[high + word] ^ flipHigh)) | (~holds & (values[low + word] ^ flipLow));
    }
  }
}

import type { Case } from "./cases.js";
import { type Bit, type Diagrams, FALSE, type Numeric, not, TRUE } from "./diagrams.js";
import type { Word } from "./words.js";

/** The unsigned value of a word whose bits from the 24th on are zero. */
export function numericOf(d: Diagrams, word: Word): Numeric {
  const ofBits = (start: number, end: number): Numeric => {
    if (end - start === 1)
      return word[start] === FALSE ? d.leaf(0) : d.ite(word[start], d.leaf(2 ** start), d.leaf(0));
    const middle = (start + end) >> 1;
    return d.sum(ofBits(start, middle), ofBits(middle, end));
  };
  if (word.some((bit) => bit > TRUE)) return ofBits(0, word.length);
  return d.leaf(word.reduce((value, bit, i) => value + bit * 2 ** i, 0));
}

/** The inputs on which the value of `f` passes the test. */
export function where(d: Diagrams, f: Numeric, test: (value: number) => boolean): Bit {
  return d.mapLeaves(f, (value) => (test(value) ? TRUE : FALSE));
}

/** The values that `f` takes on `within`, ascending. Their inputs partition `within`. */
export function casesOfNumeric(d: Diagrams, f: Numeric, within: Bit): Case[] {
  if (within === FALSE) return [];
  const values = d.valuesOf(f);
  if (values.length === 1) return [{ value: values[0], when: within }];
  const isLow = where(d, f, (value) => value < values[values.length >> 1]);
  return [isLow, not(isLow)].flatMap((half) => casesOfNumeric(d, d.restrict(f, half), d.and(within, half)));
}

/** As `where`, for one value. It is far cheaper where most of the diagram lies above or below that. */
export const whereIs = (d: Diagrams, f: Numeric, value: number): Bit =>
  d.and(d.below(f, value + 1), not(d.below(f, value)));

import { type Bit, type Diagrams, FALSE, type Numeric, TRUE } from "./diagrams.js";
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

/** Every value that `f` takes, ascending. */
export function valuesOf(d: Diagrams, f: Numeric): number[] {
  const values = new Set<number>();
  d.mapLeaves(f, (value) => {
    values.add(value);
    return FALSE;
  });
  return [...values].sort((a, b) => a - b);
}

/** The inputs on which the value of `f` passes the test. */
export function where(d: Diagrams, f: Numeric, test: (value: number) => boolean): Bit {
  return d.mapLeaves(f, (value) => (test(value) ? TRUE : FALSE));
}

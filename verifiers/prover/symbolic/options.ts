import type { Numeric } from "./diagrams.js";
import type { LazyDiagrams } from "./lazy-diagrams.js";
import { concat, isConstant, split, type Word } from "./words.js";

/** A word with moved bytes, as the words that it can be. Wherever `selector` is n, it is `words[n]`. */
export interface Options {
  selector: Numeric;
  words: Word[];
}

/** With more options than this, it is cheaper to compute on the word's bits. */
const MAX_OPTIONS = 96;

/** Null if no byte was moved, or if there are too many. */
export function optionsOf(d: LazyDiagrams, word: Word): Options | null {
  const bytes = split(word, 8);
  if (!bytes.some((byte) => d.isMoved(byte))) return null;
  let words: Word[] = [[]];
  let selector = d.leaf(0);
  for (const byte of bytes) {
    const longer: Word[] = [];
    const numbers = new Map<number, number>();
    selector = d.combineLeaves(selector, d.choiceOf(byte), (before, option) => {
      const key = option * MAX_OPTIONS + before;
      if (!numbers.has(key) && longer.length <= MAX_OPTIONS)
        numbers.set(key, longer.push([...words[before], ...d.byteNumbered(option)]) - 1);
      return d.leaf(numbers.get(key) ?? 0);
    });
    if (longer.length > MAX_OPTIONS) return null;
    words = longer;
  }
  return { selector, words };
}

/** The word that is `resultOf` each option where that is chosen. */
export function mapOptions(
  d: LazyDiagrams,
  { selector, words }: Options,
  resultOf: (word: Word, option: number) => Word,
): Word {
  d.charge(words.length * words[0].length);
  const results = words.map((word, option) => split(resultOf(word, option), 8));
  return concat(results[0].map((_, i) => d.picked(selector, (option) => results[option][i])));
}

/** Any other byte of a scalar tends to be part of a count or a mask, too large to repeat for each option. */
export function isMovedScalar(d: LazyDiagrams, word: Word): boolean {
  const bytes = split(word, 8);
  return (
    bytes.some((byte) => d.isMovedData(byte)) && bytes.every((byte) => d.isMoved(byte) || isConstant(byte))
  );
}

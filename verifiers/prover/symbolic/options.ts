import type { Bit, Numeric } from "./diagrams.js";
import type { LazyDiagrams } from "./lazy-diagrams.js";
import { concat, isConstant, split, type Word } from "./words.js";

/** A word with moved bytes, as the words that it can be. Wherever `selector` is v, it is `words[at(v)]`. */
export interface Options {
  selector: Numeric;
  at(value: number): number;
  words: Word[];
}

/** With more options than this, it is cheaper to compute on the word's bits. */
const MAX_OPTIONS = 512;

class TooMany extends Error {}

/** Null if no byte was moved, or if there are too many. Bytes that were moved together cost no pass over a diagram. */
export function optionsOf(d: LazyDiagrams, word: Word): Options | null {
  const bytes = split(word, 8);
  const moves = bytes.map((byte) => d.moveOf(byte));
  const selectors = new Set(moves.flatMap((move) => (move ? [move.selector] : [])));
  if (selectors.size === 0) return null;
  try {
    const groups = [...selectors].map((selector) => {
      const together = moves.filter((move) => move?.selector === selector);
      const values = d.valuesOf(selector);
      d.charge((values.length * together.length) >> 2);
      const kinds = new Numbering<number>();
      const optionAt = new Map(
        values.map((value, n) => [value, kinds.of(together.map((move) => move?.numbers[n]).join(), n)]),
      );
      const at = (value: number) => optionAt.get(value) as number;
      // Each option is known by the index of one value, under each selector.
      const indices = kinds.items.map((n) => new Map([[selector, n]]));
      if (2 * indices.length > values.length) return { selector, at, indices };
      return { selector: d.mapLeaves(selector, (value) => d.leaf(at(value))), at: itself, indices };
    });
    const { selector, at, indices } = groups.reduce((first, second) => {
      const pairs = new Numbering<Map<Numeric, number>>();
      const selector = d.combineLeaves(first.selector, second.selector, (a, b) => {
        const [i, j] = [first.at(a), second.at(b)];
        return d.leaf(pairs.of(`${i} ${j}`, new Map([...first.indices[i], ...second.indices[j]])));
      });
      return { selector, at: itself, indices: pairs.items };
    });
    const wordAt = (index: Map<Numeric, number>) =>
      concat(
        moves.map((move, i) =>
          move ? d.byteNumbered(move.numbers[index.get(move.selector) as number]) : bytes[i],
        ),
      );
    return { selector, at, words: indices.map(wordAt) };
  } catch (error) {
    if (error instanceof TooMany) return null;
    throw error;
  }
}

const itself = (value: number) => value;

/** Numbers the first item of each key. */
class Numbering<Item> {
  readonly items: Item[] = [];
  private readonly numbers = new Map<string, number>();

  of(key: string, item: Item): number {
    if (!this.numbers.has(key)) this.numbers.set(key, this.items.push(item) - 1);
    if (this.items.length > MAX_OPTIONS) throw new TooMany();
    return this.numbers.get(key) as number;
  }
}

/** The word that is `resultOf` each option where that is chosen. */
export function mapOptions(
  d: LazyDiagrams,
  { selector, at, words }: Options,
  resultOf: (word: Word, option: number) => Word,
): Word {
  d.charge(words.length * words[0].length);
  const results = words.map((word, option) => split(resultOf(word, option), 8));
  return concat(results[0].map((_, i) => d.picked(selector, (value) => results[at(value)][i])));
}

/** `resultOf(word)`, worked out for each option if bytes were moved into the word. */
export function byOption(
  d: LazyDiagrams,
  word: Word,
  resultOf: (word: Word) => Bit | Numeric,
): Bit | Numeric {
  const options = optionsOf(d, word);
  if (!options) return resultOf(word);
  const results = options.words.map(resultOf);
  return d.substituted(options.selector, (value) => results[options.at(value)]);
}

const resultsByPlace = new WeakMap<LazyDiagrams, Map<string, Word | null>>();

/**
 * `resultOf(word)`, for a function that its `name` tells from all others, and that depends on its operand alone. It is
 * worked out once for all operands that differ only in their place in the input, as the options of a searched offset do.
 */
export function onceForAllPlaces<Result extends Word | null>(
  d: LazyDiagrams,
  name: string,
  word: Word,
  resultOf: (word: Word) => Result,
): Result {
  const lead = d.leadOf(word);
  if (lead === null) return resultOf(word);
  const known = resultsByPlace.get(d) ?? new Map<string, Word | null>();
  resultsByPlace.set(d, known);
  const first = word.map((bit) => d.shift(bit, -lead));
  const key = `${name} ${first}`;
  if (!known.has(key)) {
    d.charge(0, word.length);
    known.set(key, resultOf(first)?.map((bit) => d.plain(bit)) ?? null);
  }
  const result = known.get(key);
  if (!result) return null as Result;
  // A free variable stands for one test in one place.
  if (d.leadOf(result) === null) return resultOf(word);
  return result.map((bit) => d.shift(bit, lead)) as Word as Result;
}

/** Any other byte of a scalar tends to be part of a count or a mask, too large to repeat for each option. */
export function isMovedScalar(d: LazyDiagrams, word: Word): boolean {
  const bytes = split(word, 8);
  return (
    bytes.some((byte) => d.isMovedData(byte)) && bytes.every((byte) => d.isMoved(byte) || isConstant(byte))
  );
}

/** Whether it is a moved scalar, of which one selector has picked all the moved bytes, among few enough options. */
export function isMovedTogether(d: LazyDiagrams, word: Word): boolean {
  if (!isMovedScalar(d, word)) return false;
  const selectors = new Set(split(word, 8).flatMap((byte) => d.moveOf(byte)?.selector ?? []));
  return selectors.size === 1 && optionsOf(d, word) !== null;
}

import { type Bit, FALSE, not, TRUE } from "./diagrams.js";
import type { Logic } from "./logic.js";
import { isConstant, select, type Word } from "./words.js";

/** A word has the unsigned `value` on the inputs `when`, which are never none. */
export interface Case {
  value: number;
  when: Bit;
}

/** The values that a word of at most 32 bits takes on `within`, ascending. Their inputs partition `within`. */
export function* casesOf(d: Logic, word: Word, within: Bit = TRUE): Generator<Case> {
  const pending = [{ undecided: word.length, value: 0, when: within }];
  for (let next = pending.pop(); next; next = pending.pop()) {
    let { undecided, value, when } = next;
    if (when === FALSE) continue;
    d.charge(8);
    while (undecided-- > 0) {
      const bit = word[undecided];
      if (!d.intersects(when, bit)) continue;
      if (d.intersects(when, not(bit))) {
        pending.push({ undecided, value: value + 2 ** undecided, when: d.and(when, bit) });
        when = d.and(when, not(bit));
      } else value += 2 ** undecided;
    }
    yield { value, when };
  }
}

/** Makes constant each bit that is constant on `within`, which must not be empty. */
export function settle(d: Logic, word: Word, within: Bit): Word {
  return word.map((bit) => {
    if (!d.intersects(within, bit)) return FALSE;
    return d.intersects(within, not(bit)) ? bit : TRUE;
  });
}

/**
 * The word that is `option(v)` wherever `selector` is v. An option of null says that those inputs do not
 * matter; at least one option must be a word.
 */
export function choose(d: Logic, selector: Word, option: (which: Case) => Word | null): Word {
  const options: (Case & { word: Word })[] = [];
  for (const which of casesOf(d, selector)) {
    const word = option(which);
    if (word) options.push({ ...which, word });
  }
  d.charge((options.length * options[0].word.length) >> 2);

  // Selecting by one bit at a time would have the diagrams remember every option until the selector is known.
  if (!options.every(({ word }) => isConstant(word))) {
    return options.reduce((rest, { when, word }) => select(d, when, word, rest), options[0].word);
  }
  const among = (start: number, end: number): Word => {
    if (end - start === 1) return options[start].word;
    const bit = 31 - Math.clz32(options[start].value ^ options[end - 1].value);
    let middle = start;
    while (((options[middle].value >>> bit) & 1) === 0) middle++;
    return select(d, selector[bit], among(middle, end), among(start, middle));
  };
  return among(0, options.length);
}

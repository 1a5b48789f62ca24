import { type Bit, FALSE, TRUE } from "../prover/symbolic/diagrams.js";
import { constant, type Word } from "../prover/symbolic/words.js";
import { isNeverTrue } from "./never-true.js";
import type { Terms } from "./terms.js";

/** Maxima of this many bits, and their sums, are exact in a double. */
const WIDEST_FIELD = 50;

/**
 * Sums and products that leave out each carry which the operands' ranges rule out. So channels that are packed
 * into one integer stay apart, although their bits are not exact.
 */
export class Ranges {
  /** By its top bit: a run of bits whose value is at most `max`, on every input. */
  readonly #fields = new Map<Bit, { bits: Word; max: number }>();

  readonly #neverTrue = new Map<Bit, boolean>();

  constructor(readonly d: Terms) {}

  /**
   * `a`, with each top bit of a channel cleared that is never set and would mix into a bit of `b`. Ranges alone
   * miss these where the operands are related, as in `(x * (64 - w) + y * w) >> 6`.
   */
  trimmed(a: Word, b: Word): Word {
    const { d } = this;
    const bits = [...a];
    for (let i = a.length - 2; i >= 0; i--) {
      if (bits[i + 1] !== FALSE || d.isExact(a[i]) || b[i] <= TRUE) continue;
      if (!this.#neverTrue.has(a[i])) this.#neverTrue.set(a[i], isNeverTrue(d, a[i]));
      if (this.#neverTrue.get(a[i])) bits[i] = FALSE;
    }
    return bits;
  }

  add(a: Word, b: Word): Word {
    const { d } = this;
    const sum: Bit[] = [];
    let carry = FALSE;
    // No carry enters the bit `start`. Entry n of a list bounds the operand's n bits from there.
    let start = 0;
    let maxA = [0];
    let maxB = [0];
    for (let i = 0; i < a.length; i++) {
      const differ = d.xor(a[i], b[i]);
      sum.push(d.xor(differ, carry));
      carry = d.ite(differ, carry, a[i]);
      if (i === start && carry === FALSE) {
        start++;
        continue;
      }
      const width = i + 1 - start;
      const max =
        width > WIDEST_FIELD ? Infinity : this.#extend(maxA, a, start) + this.#extend(maxB, b, start);
      if (max < 2 ** width) {
        carry = FALSE;
        if (sum[i] > TRUE) this.#fields.set(sum[i], { bits: sum.slice(start), max });
      }
      if (carry !== FALSE) continue;
      start = i + 1;
      maxA = [0];
      maxB = [0];
    }
    return sum;
  }

  multiply(a: Word, b: Word): Word {
    const rows = (word: Word) => word.filter((bit) => bit !== FALSE).length;
    const [factor, multiplier] = rows(a) < rows(b) ? [b, a] : [a, b];
    let product = constant(0, a.length);
    for (const [row, bit] of multiplier.entries()) {
      if (bit === FALSE) continue;
      this.d.charge(a.length >> 2);
      product = this.add(
        product,
        factor.map((_, i) => (i < row ? FALSE : this.d.and(bit, factor[i - row]))),
      );
    }
    return product;
  }

  /** Adds the bound for one more bit of `word` to `maxima`, and gives it. */
  #extend(maxima: number[], word: Word, start: number): number {
    const width = maxima.length;
    const top = start + width - 1;
    let max = maxima[width - 1] + (word[top] === FALSE ? 0 : 2 ** (width - 1));
    const field = this.#fields.get(word[top]);
    if (field) {
      const { length } = field.bits;
      let shared = 1;
      while (shared < Math.min(length, width) && field.bits[length - 1 - shared] === word[top - shared])
        shared++;
      const maxOfShared = Math.floor(field.max / 2 ** (length - shared));
      max = Math.min(max, maxima[width - shared] + maxOfShared * 2 ** (width - shared));
    }
    maxima.push(max);
    return max;
  }
}

import type { Instruction } from "../../wasm/program.js";
import { type Bit, FALSE, not } from "../prover/symbolic/diagrams.js";
import type { LazyDiagrams } from "../prover/symbolic/lazy-diagrams.js";
import type { Path } from "../prover/symbolic/paths.js";
import { isConstant, resize, type Word, xor } from "../prover/symbolic/words.js";

/** Bit n is set if any of the bits 0 to n is. In a stream's order, each is built on the diagram of the last. */
function prefixOr(d: LazyDiagrams, mask: Word): Word {
  let seen = FALSE;
  return mask.map((bit) => {
    seen = d.or(seen, bit);
    return seen;
  });
}

export const isNonZero = (d: LazyDiagrams, mask: Word): Bit => prefixOr(d, mask).at(-1) ?? FALSE;

const keyOfCount = (count: Word, width: number) => count.slice(0, Math.log2(width)).join();

/** Cheaper ways to the same values, for what is done to masks with a bit for each byte of the block. */
export class MaskOperations {
  /** For the low bits of each result of `ctz`, the `prefixOr` of its operand. */
  private readonly counted = new Map<string, Word>();

  constructor(private readonly d: LazyDiagrams) {}

  /** Changes the path in place, unless it gives false. */
  execute({ op }: Instruction, { slots, when }: Path): boolean {
    const verb = /^i(?:32|64)\.(eqz?|ne|ctz|shl)$/.exec(op.name)?.[1];
    if (!verb) return false;
    const [a, b] = slots.slice(-op.params.length);
    const result = this.resultOf(verb, a, b, when);
    if (!result) return false;
    this.d.charge(a.length >> 2);
    slots.splice(-op.params.length, op.params.length, result);
    return true;
  }

  private resultOf(verb: string, a: Word, b: Word, when: Bit): Word | undefined {
    const { d } = this;
    if (verb === "shl") return this.shiftedByZeros(a, b, when);
    if (verb === "ctz") {
      const atMost = prefixOr(d, a);
      // Bit n of the count flips each time that the count passes a multiple of 2^n.
      const count = a.map((_, n) =>
        atMost.reduce((bit, within, i) => ((i + 1) % 2 ** n === 0 ? d.xor(bit, not(within)) : bit), FALSE),
      );
      d.charge(4 * a.length);
      if (!isConstant(count)) this.counted.set(keyOfCount(count, a.length), atMost);
      return count;
    }
    const differs = isNonZero(d, verb === "eqz" ? a : xor(d, a, b));
    return resize([verb === "ne" ? differs : not(differs)], 32);
  }

  /** A constant, shifted by a result of `ctz`. Each change from one of its bits to the next flips all from there up. */
  private shiftedByZeros(value: Word, count: Word, when: Bit): Word | undefined {
    const { d } = this;
    const atMost = isConstant(value) && this.counted.get(keyOfCount(count, value.length));
    if (!atMost) return undefined;
    const changes = [...value.keys()].filter((i) => value[i] !== (value[i - 1] ?? FALSE));
    d.charge(changes.length * (value.length >> 2));
    const shifted = value.map((_, i) =>
      changes.reduce((bit, at) => d.xor(bit, atMost[i - at] ?? FALSE), FALSE),
    );
    // A mask of 0 counts as the width, which shifts by 0.
    const isEmpty = not(atMost[value.length - 1]);
    return d.intersects(when, isEmpty) ? shifted.map((bit, i) => d.ite(isEmpty, value[i], bit)) : shifted;
  }
}

import { WINDOW_BYTES } from "../strings/abi.js";
import { isSurelyRight } from "./forgetful-walk.js";
import { type Claim, claimOf, type Mark } from "./marks.js";
import type { Blame } from "./symbolic/blame.js";
import { type Bit, FALSE, type Numeric, not, TRUE } from "./symbolic/diagrams.js";
import type { Execution } from "./symbolic/execute.js";
import { forbid } from "./symbolic/failure.js";
import type { LazyDiagrams } from "./symbolic/lazy-diagrams.js";
import type { Store } from "./symbolic/memory.js";
import { where } from "./symbolic/numerics.js";
import { any, constant, signOf, times, type Word } from "./symbolic/words.js";
import type { Token, TokenChain } from "./token-chain.js";

/**
 * Throws a Failure unless the results and the output of a step are right on every window that it ran on. It reads
 * the window token by token, and asks of each which store its output ended up in. Only distances within the output
 * are ever compared, so that a token is checked once, and not once for each offset at which it can land.
 */
export function checkByWalk(chain: TokenChain, { exits, memory }: Execution, blame: Blame): void {
  const { d } = chain.window;
  for (const exit of exits) {
    blame.turnTo(null);
    chain.forbidViable(d.and(exit.when, signOf(exit.result)));
    const accepted = d.and(exit.when, not(signOf(exit.result)));
    if (accepted === FALSE) continue;
    const claimBy = (stores: readonly Store[]) => claimOf(chain.window, exit.result, stores, accepted, blame);
    // A fast path that gives up leaves its stores behind, and the path that takes over starts the output afresh.
    const { start } = chain.window.memory.output;
    const afresh = memory.stores.findLastIndex(
      ({ address, when }) =>
        address.least === start && address.most === start && !d.intersects(accepted, not(when)),
    );
    // Each of these may be far cheaper than the next, so it leaves them half of the steps.
    const isSure = (claim: Claim) => d.inAtMost(d.stepsLeft / 2, () => isSurelyRight(chain, claim, blame));
    const hasLeftovers =
      afresh > 0 && memory.stores.slice(0, afresh).some(({ when }) => d.intersects(accepted, when));
    if (hasLeftovers && isSure({ ...claimBy(memory.stores.slice(afresh)), lacksStores: true })) continue;
    const claim = claimBy(memory.stores);
    if (!isSure(claim)) new Walk(chain, claim, blame).check();
  }
}

/** A mark, as the walk passes it. */
interface PassedMark extends Mark {
  /** How far the output of the tokens so far reaches past the mark, up to the store's end. Unset while they have not reached `after`. */
  passed?: Numeric;
  /** No later token can lie in the store. */
  isBehind?: boolean;
}

const ZERO = constant(0, 8);

/** Invariant: all that it holds is exact on `care`, which only shrinks, and means nothing elsewhere. */
class Walk {
  private readonly d: LazyDiagrams;
  private readonly marks: PassedMark[];
  /** The windows on which the step consumes more than has been walked. */
  private care: Bit;

  constructor(
    private readonly chain: TokenChain,
    private readonly claim: Claim,
    private readonly blame: Blame,
  ) {
    const { d } = chain.window;
    this.d = d;
    this.care = claim.care;
    this.marks = claim.marks.map((mark) => ({
      ...mark,
      passed: mark.after === undefined ? d.difference(d.leaf(0), mark.gap) : undefined,
    }));
  }

  check(): void {
    const { d, chain, marks } = this;
    const { consumed } = this.claim;
    const ends = new Set(d.valuesOf(consumed));
    const end = marks[marks.length - 1];
    const boundaries = times(WINDOW_BYTES + 1, (offset): Bit => (offset === 0 ? TRUE : FALSE));
    for (let offset = 0; ; offset++) {
      this.blame.turnTo(null);
      if (ends.has(offset)) {
        const endsHere = where(d, consumed, (value) => value === offset);
        const ending = d.and(this.care, endsHere);
        forbid(d, "length", ending, not(boundaries[offset]));
        forbid(
          d,
          "length",
          ending,
          where(d, this.passed(end), (distance) => distance !== 0),
        );
        this.care = d.and(this.care, not(endsHere));
        if (this.care === FALSE) break;
      }
      const boundary = d.restrict(boundaries[offset], this.care);
      if (boundary === FALSE) continue;
      const tokens = chain
        .tokensAt(offset)
        .filter((token) => offset + token.consumed <= WINDOW_BYTES)
        .map((token) => ({ ...token, when: d.restrict(d.and(boundary, token.when), this.care) }))
        .filter(({ when }) => when !== FALSE);
      for (const token of tokens)
        boundaries[offset + token.consumed] = d.or(boundaries[offset + token.consumed], token.when);
      this.pass(tokens);
    }
  }

  private passed(mark: PassedMark): Numeric {
    return (
      mark.passed ??
      this.d.restrict(this.d.difference(this.passed(this.marks[mark.after as number]), mark.gap), this.care)
    );
  }

  /** Checks the output of the tokens that can start at one offset, and moves every mark past it. */
  private pass(tokens: readonly Token[]): void {
    const { d, care } = this;
    const length = tokens.reduce((rest, { when, written }) => d.ite(when, d.leaf(written), rest), d.leaf(0));
    const inReach: { mark: PassedMark; passed: Numeric }[] = [];
    const next = new Map<PassedMark, Numeric>();
    const reached = new Set<PassedMark>();
    for (const mark of this.marks) {
      // Tokens that end before one mark end before all that come after it.
      if (mark.isBehind || (mark.passed === undefined && !reached.has(this.marks[mark.after as number])))
        continue;
      this.blame.turnTo(mark.store?.by ?? null);
      mark.passed = this.passed(mark);
      const further = d.restrict(d.sum(mark.passed, length), care);
      const distances = d.valuesOf(further);
      next.set(mark, further);
      if (distances[distances.length - 1] <= 0) continue;
      reached.add(mark);
      if (!mark.store) continue;
      // That a loop got this far goes without saying by now, which leaves only what nearby bytes decide.
      mark.ran = d.restrict(mark.ran, care);
      inReach.unshift({ mark, passed: mark.passed });
      // Beyond the store's end, all distances are alike. The marks after it take theirs from `mark.passed` in this pass.
      const { length: width } = mark.store.bytes;
      mark.isBehind = distances[0] >= width;
      if (distances[distances.length - 1] > width)
        next.set(
          mark,
          d.mapLeaves(further, (distance) => d.leaf(Math.min(distance, width))),
        );
    }
    for (const [mark, further] of next) mark.passed = further;
    for (const token of tokens) {
      for (let index = 0; index < token.written; index++) this.checkByte(token, index, inReach);
    }
  }

  /** The last store that covers a byte must have it right. If none does, the byte is still zero. */
  private checkByte(
    token: Token,
    index: number,
    lastFirst: readonly { mark: PassedMark; passed: Numeric }[],
  ): void {
    const { d, care } = this;
    const expected = token.output(index);
    let unwritten = token.when;
    for (const { mark, passed } of lastFirst) {
      const { bytes, by } = mark.store as Store;
      this.blame.turnTo(by);
      const covers = d.and(
        mark.ran,
        where(d, passed, (distance) => bytes[distance + index] !== undefined),
      );
      const written = d.and(unwritten, covers);
      if (!d.intersects(d.projected(care, [written]), written)) continue;
      const distances = d.restrict(passed, this.within(written, [passed]));
      for (const distance of d.valuesOf(distances)) {
        const windows = d.and(
          written,
          where(d, distances, (other) => other === distance),
        );
        if (bytes[distance + index]) this.compare(bytes[distance + index], expected, windows);
      }
      unwritten = d.restrict(d.and(unwritten, not(covers)), care);
      if (unwritten === FALSE) return;
    }
    this.compare(ZERO, expected, unwritten);
  }

  private compare(byte: Word, expected: Word, windows: Bit): void {
    const { d } = this;
    const anyChoice = d.choiceOf(byte);
    const near = this.within(windows, [anyChoice]);
    if (near === FALSE) return;
    const choice = d.restrict(anyChoice, near);
    for (const number of d.valuesOf(choice)) {
      const option = d.byteNumbered(number);
      if (option.every((bit, i) => bit === expected[i])) continue;
      const chosen = d.and(
        windows,
        where(d, choice, (other) => other === number),
      );
      const context = d.projected(this.within(chosen, [...option, ...expected]), [...option, ...expected]);
      for (const [i, bit] of option.entries()) {
        if (bit === expected[i] || !d.intersects(context, d.xor(d.restrict(bit, context), expected[i])))
          continue;
        const differences = option.map((other, n) => d.and(chosen, d.xor(other, expected[n])));
        forbid(d, "output", this.care, any(d, differences));
      }
    }
  }

  /** Those of `windows` that are in `care`, as far as the variables of `others` can tell. It may hold more. */
  private within(windows: Bit, others: readonly Bit[]): Bit {
    return this.d.and(windows, this.d.projected(this.care, [windows, ...others]));
  }
}

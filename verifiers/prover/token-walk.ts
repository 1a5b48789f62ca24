import { OUTPUT_BYTES, WINDOW_BYTES } from "../strings/abi.js";
import type { Blame } from "./symbolic/blame.js";
import { type Bit, FALSE, type Numeric, not, TRUE } from "./symbolic/diagrams.js";
import type { Execution, Exit } from "./symbolic/execute.js";
import { forbid } from "./symbolic/failure.js";
import type { LazyDiagrams } from "./symbolic/lazy-diagrams.js";
import type { Store } from "./symbolic/memory.js";
import { numericOf, valuesOf, where } from "./symbolic/numerics.js";
import { any, constant, less, signOf, times, type Word } from "./symbolic/words.js";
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
    if (accepted !== FALSE) new Walk(chain, accepted, blame).check(exit, memory.stores);
  }
}

/** A place in the output, as the walk passes it: where a store starts, or where the step says that the output ends. */
interface Mark {
  store?: Store;
  /** The windows on which the store ran. */
  ran: Bit;
  /** An earlier mark that never lies further on. Without one, `gap` counts from the start of the output. */
  after?: Mark;
  gap: Numeric;
  /** How far the output of the tokens so far reaches past the mark, up to the store's end. Unset while they have not reached `after`. */
  passed?: Numeric;
  /** No later token can lie in the store. */
  isBehind?: boolean;
}

const ZERO = constant(0, 8);

/** Invariant: all that it holds is exact on `care`, which only shrinks, and means nothing elsewhere. */
class Walk {
  private readonly d: LazyDiagrams;
  private readonly marks: Mark[] = [];

  /** `care` is the windows on which the step consumes more than has been walked. */
  constructor(
    private readonly chain: TokenChain,
    private care: Bit,
    private readonly blame: Blame,
  ) {
    this.d = chain.window.d;
  }

  check({ result }: Exit, stores: readonly Store[]): void {
    const { d, chain } = this;
    const simple = result.map((bit) => d.restrict(bit, this.care));
    const [consumedBits, writtenBits] = [simple.slice(0, 8), simple.slice(8)];
    forbid(d, "progress", this.care, not(any(d, consumedBits)));
    forbid(d, "length", this.care, less(d, constant(WINDOW_BYTES, 8), consumedBits, false));
    forbid(d, "length", this.care, less(d, constant(OUTPUT_BYTES, writtenBits.length), writtenBits, false));
    const consumed = d.restrict(numericOf(d, consumedBits), this.care);
    const ends = new Set(valuesOf(d, consumed));
    const end = this.placeMarks(stores, numericOf(d, writtenBits.slice(0, 8)));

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

  /** Gives the mark of the output's end. */
  private placeMarks(stores: readonly Store[], written: Numeric): Mark {
    const { d, care, marks } = this;
    const { start, end } = this.chain.window.memory.output;
    const places: Numeric[] = [];
    const place = (at: Numeric, ran: Bit, store?: Store): Mark => {
      const matters = d.and(care, ran);
      let simple = d.restrict(at, care);
      let mark: Mark = { store, ran, gap: simple, passed: d.difference(d.leaf(0), simple) };
      for (let earlier = marks.length - 1; earlier >= Math.max(0, marks.length - 3); earlier--) {
        const gap = d.restrict(d.difference(simple, places[earlier]), matters);
        if (valuesOf(d, gap)[0] < 0) continue;
        mark = { store, ran, after: marks[earlier], gap };
        // Where the store did not run, its mark lies wherever the gap puts it.
        if (matters !== care) simple = d.restrict(d.sum(places[earlier], gap), care);
        break;
      }
      places.push(simple);
      marks.push(mark);
      return mark;
    };
    for (const store of stores) {
      this.blame.turnTo(store.by);
      const inOutput = where(d, store.address, (address) => address >= start && address < end);
      const ran = d.and(store.when, inOutput);
      if (d.intersects(care, ran))
        place(d.difference(store.address, d.leaf(start)), d.restrict(ran, care), store);
    }
    this.blame.turnTo(null);
    return place(written, TRUE);
  }

  private passed(mark: Mark): Numeric {
    return (
      mark.passed ?? this.d.restrict(this.d.difference(this.passed(mark.after as Mark), mark.gap), this.care)
    );
  }

  /** Checks the output of the tokens that can start at one offset, and moves every mark past it. */
  private pass(tokens: readonly Token[]): void {
    const { d, care } = this;
    const length = tokens.reduce((rest, { when, written }) => d.ite(when, d.leaf(written), rest), d.leaf(0));
    const inReach: { mark: Mark; passed: Numeric }[] = [];
    const next = new Map<Mark, Numeric>();
    const reached = new Set<Mark>();
    for (const mark of this.marks) {
      // Tokens that end before one mark end before all that come after it.
      if (mark.isBehind || (mark.passed === undefined && !reached.has(mark.after as Mark))) continue;
      this.blame.turnTo(mark.store?.by ?? null);
      mark.passed = this.passed(mark);
      const further = d.restrict(d.sum(mark.passed, length), care);
      const distances = valuesOf(d, further);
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
    lastFirst: readonly { mark: Mark; passed: Numeric }[],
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
      for (const distance of valuesOf(d, distances)) {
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
    for (const number of valuesOf(d, choice)) {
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

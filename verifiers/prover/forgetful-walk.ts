import { WINDOW_BYTES } from "../strings/abi.js";
import type { Claim } from "./marks.js";
import type { Blame } from "./symbolic/blame.js";
import { type Bit, FALSE, type Numeric, not, TRUE } from "./symbolic/diagrams.js";
import type { LazyDiagrams } from "./symbolic/lazy-diagrams.js";
import type { Store } from "./symbolic/memory.js";
import { whereIs } from "./symbolic/numerics.js";
import { any, constant, times, type Word, xor } from "./symbolic/words.js";
import type { Token, TokenChain } from "./token-chain.js";

/**
 * All the windows that have whole tokens up to one offset, whose output is right, and that leave the same to be done.
 * Invariant: none of its diagrams tests a byte before the offset. Each of those windows has its other bytes in `care`,
 * and there each of the `parts` has the value that the window gives it.
 */
interface State {
  care: Bit;
  parts: number[];
}

/** Where a mark's diagrams stand among the parts. */
interface Slots {
  ran: number;
  /** Until `passed` is set. */
  gap: number;
  /** How far the output so far reaches past the mark. UNSET until it has reached the mark before, and BEHIND in the end. */
  passed: number;
  /** For each byte of the store, what selects it. */
  selectors: number[];
}

/** A byte that is not moved, or a table's. */
interface Option {
  byte: Word;
  /** The selector that has picked it, before anything was forgotten, and its value. */
  choice?: readonly [Numeric, number];
}

const CONSUMED = 0;
const UNSET = FALSE;
const BEHIND = TRUE;
const ZERO = constant(0, 8);

class Doubt extends Error {}

/**
 * Whether a claim is surely right. Like the walk it reads token by token, but it forgets the bytes behind it, and keeps only
 * the few states that they can lead to. So its work grows with the window's length, and not with the square of that. What it
 * forgets may be what makes a step right, so false proves nothing.
 */
export function isSurelyRight(chain: TokenChain, claim: Claim, blame: Blame): boolean {
  try {
    new ForgetfulWalk(chain, claim, blame).check();
    return true;
  } catch (error) {
    if (error instanceof Doubt) return false;
    throw error;
  }
}

class ForgetfulWalk {
  private readonly d: LazyDiagrams;
  private readonly slots: Slots[];
  /** By offset, and there by their parts. */
  private readonly states = times(WINDOW_BYTES + 1, () => new Map<string, State>());
  /** By the offsets of its end and of its start: the bytes that a token of some state has. */
  private readonly taken = times(WINDOW_BYTES + 1, () => new Map<number, Bit>());
  private readonly pasts = new Map<number, Bit>([[0, TRUE]]);
  private offset = 0;
  private tokens: Token[] = [];
  private readonly mistakes = new Map<string, Bit>();

  constructor(
    private readonly chain: TokenChain,
    private readonly claim: Claim,
    private readonly blame: Blame,
  ) {
    this.d = chain.window.d;
    const parts = [claim.consumed];
    const slotOf = (part: number) => parts.push(part) - 1;
    this.slots = claim.marks.map(({ store, ran, after, gap }) => {
      const selectors = (store?.bytes ?? []).map((byte) => this.selectorOf(byte));
      const shared = new Map([...new Set(selectors)].map((selector) => [selector, slotOf(selector)]));
      return {
        ran: slotOf(ran),
        gap: slotOf(after === undefined ? UNSET : gap),
        passed: slotOf(after === undefined ? this.d.difference(this.d.leaf(0), gap) : UNSET),
        selectors: selectors.map((selector) => shared.get(selector) as number),
      };
    });
    this.states[0].set("", { care: claim.care, parts });
  }

  check(): void {
    const { d, chain } = this;
    for (const [offset, states] of this.states.entries()) {
      if (states.size === 0) continue;
      this.offset = offset;
      this.mistakes.clear();
      // That the string has not ended here was checked on arrival.
      this.tokens = chain
        .tokensAt(offset)
        .filter(({ consumed }) => offset + consumed <= WINDOW_BYTES)
        .map((token) => ({ ...token, when: this.withoutPast(token.when) }));
      for (const { care, parts } of states.values()) {
        this.blame.turnTo(null);
        const ends = d.below(parts[CONSUMED], offset + 1);
        if (d.intersects(care, ends))
          this.doubt(d.and(care, ends), not(whereIs(d, this.passed(parts, this.slots.length - 1), 0)));
        const rest = d.and(care, not(ends));
        if (rest !== FALSE) this.pass({ care: rest, parts });
      }
      states.clear();
    }
  }

  private doubt(care: Bit, bad: Bit): void {
    if (this.d.intersects(care, bad)) throw new Doubt();
  }

  private withoutPast(f: Bit): Bit {
    return this.d.onlyFrom(f, this.chain.window.firstVariableAt(this.offset));
  }

  /** A table's byte is known by its value. Data is known by where it came from, which its neighbours share. */
  private selectorOf(byte: Word): Numeric {
    const move = this.d.moveOf(byte);
    if (!move) return this.d.leaf(0);
    return move.isData ? move.selector : this.d.choiceOf(byte);
  }

  private passed(parts: readonly number[], mark: number): Numeric {
    const { passed, gap } = this.slots[mark];
    if (parts[passed] !== UNSET) return parts[passed];
    return this.d.difference(this.passed(parts, this.claim.marks[mark].after as number), parts[gap]);
  }

  /** Checks the next token's output, and hands the state on to where the token ends. */
  private pass({ care, parts }: State): void {
    const { d, offset } = this;
    const tokens = this.tokens.filter(({ when }) => d.intersects(care, when));
    this.doubt(
      care,
      not(
        any(
          d,
          tokens.map(({ when }) => when),
        ),
      ),
    );
    for (const token of tokens) {
      const state = { care: d.and(care, token.when), parts };
      const end = offset + token.consumed;
      this.doubt(state.care, d.below(parts[CONSUMED], end));
      this.doubt(state.care, d.and(this.chain.window.endsAt(end), not(d.below(parts[CONSUMED], end + 1))));
      const { inReach, next } = this.advanced(state, token);
      for (let index = 0; index < token.written; index++) this.checkByte(state, token, index, inReach);
      this.blame.turnTo(null);
      // Few parts depend on more than whether the token ends the string.
      const { window } = this.chain;
      for (const ends of [window.endsAt(end), not(window.endsAt(end))]) {
        const arriving = d.and(state.care, ends);
        if (arriving !== FALSE) this.arrive(end, arriving, next);
      }
    }
  }

  /** The parts after a token, and the stores that its output may lie in, the last first. */
  private advanced({ care, parts }: State, token: Token) {
    const { d } = this;
    const next = [...parts];
    const inReach: { mark: number; passed: Numeric }[] = [];
    const reached = new Set<number | undefined>();
    d.charge(parts.length >> 4);
    for (const [mark, { store, after }] of this.claim.marks.entries()) {
      const slots = this.slots[mark];
      // Tokens that end before one mark end before all that come after it.
      if (parts[slots.passed] === UNSET ? !reached.has(after) : parts[slots.passed] === BEHIND) continue;
      this.blame.turnTo(store?.by ?? null);
      const passed = d.restrict(this.passed(parts, mark), token.when);
      next[slots.gap] = UNSET;
      next[slots.passed] = d.sum(passed, d.leaf(token.written));
      if (!d.intersects(care, not(d.below(next[slots.passed], 1)))) continue;
      reached.add(mark);
      if (store) inReach.unshift({ mark, passed });
    }
    this.dropUnneeded(next, reached);
    return { inReach, next };
  }

  /** States need not differ in bytes that the output has passed, or that a later store overwrites. */
  private dropUnneeded(parts: number[], reached: ReadonlySet<number | undefined>): void {
    const { d } = this;
    let overwritten = 0;
    for (let mark = this.slots.length - 2; mark >= 0; mark--) {
      const { ran, passed, selectors } = this.slots[mark];
      if (parts[passed] === UNSET || parts[passed] === BEHIND) continue;
      const [least, most] = [d.leastOf(parts[passed]), d.mostOf(parts[passed])];
      const needed = new Set(selectors.slice(Math.max(0, least + overwritten)));
      for (const slot of selectors) if (!needed.has(slot)) parts[slot] = UNSET;
      if (least >= 0 && parts[ran] === TRUE) overwritten = Math.max(overwritten, selectors.length - most);
      if (needed.size > 0 || !reached.has(mark)) continue;
      parts[passed] = BEHIND;
      parts[ran] = FALSE;
    }
  }

  /** The last store that covers a byte must have it right. If none does, the byte is still zero. */
  private checkByte(
    { care, parts }: State,
    token: Token,
    index: number,
    lastFirst: readonly { mark: number; passed: Numeric }[],
  ): void {
    const { d } = this;
    let unwritten = token.when;
    for (const { mark, passed } of lastFirst) {
      const { bytes, by } = this.claim.marks[mark].store as Store;
      const { ran, selectors } = this.slots[mark];
      this.blame.turnTo(by);
      const last = Math.min(d.mostOf(passed) + index, bytes.length - 1);
      for (let at = Math.max(d.leastOf(passed) + index, 0); at <= last; at++) {
        const written = d.and(d.and(unwritten, whereIs(d, passed, at - index)), parts[ran]);
        d.charge(2);
        if (!d.intersects(care, written)) continue;
        for (const option of this.optionsOf(bytes[at], parts[selectors[at]], care, written))
          this.doubt(care, d.and(option.when, this.mistakeOf(option, token, index)));
        unwritten = d.and(unwritten, not(written));
      }
      if (!d.intersects(care, unwritten)) return;
    }
    const mistake = this.claim.lacksStores ? TRUE : this.mistakeOf({ byte: ZERO }, token, index);
    this.doubt(care, d.and(unwritten, mistake));
  }

  /** The plain bytes that a stored one can be on `windows`. */
  private optionsOf(byte: Word, selector: Numeric, care: Bit, windows: Bit): (Option & { when: Bit })[] {
    const { d } = this;
    if (selector === UNSET) throw new Doubt();
    const move = d.moveOf(byte);
    if (!move) return [{ byte, when: windows }];
    const simple = d.restrict(selector, windows);
    if (!move.isData) return [{ byte: d.picked(simple, (number) => d.byteNumbered(number)), when: windows }];
    const numbered = (value: number) =>
      d.byteNumbered(move.numbers[d.valuesOf(move.selector).indexOf(value)]);
    return d
      .valuesOf(simple)
      .map((value) => ({
        byte: numbered(value),
        choice: [move.selector, value] as const,
        when: d.and(windows, whereIs(d, simple, value)),
      }))
      .filter(({ when }) => d.intersects(care, when));
  }

  /** The bytes from here on with which, after some past, this is not byte `index` of the token's output. */
  private mistakeOf({ byte, choice }: Option, token: Token, index: number): Bit {
    const { d } = this;
    const key = `${token.consumed} ${token.written} ${index} ${byte} ${choice}`;
    if (!this.mistakes.has(key)) {
      const afterSomePast = (f: Bit) => {
        if (this.withoutPast(f) === f) return f;
        const chosen = choice ? d.and(f, whereIs(d, ...choice)) : f;
        return this.withoutPast(d.and(chosen, d.projected(this.pastAt(this.offset), [chosen])));
      };
      const simple = byte.map((bit) => d.restrict(bit, token.when));
      const wrongBits = xor(d, simple, token.output(index)).map((bit) => d.and(token.when, bit));
      this.mistakes.set(key, any(d, wrongBits.map(afterSomePast)));
    }
    return this.mistakes.get(key) as Bit;
  }

  /** It includes the bytes before an offset, of all windows that have a state there. */
  private pastAt(offset: number): Bit {
    const { d, pasts } = this;
    if (!pasts.has(offset)) {
      const ways = [...this.taken[offset]].map(([start, token]) => d.and(this.pastAt(start), token));
      pasts.set(offset, any(d, ways));
    }
    return pasts.get(offset) as Bit;
  }

  private arrive(end: number, care: Bit, given: readonly number[]): void {
    const { d, offset } = this;
    const first = this.chain.window.firstVariableAt(end);
    const taken = this.taken[end];
    const bytes = d.onlyBetween(care, 0, first);
    taken.set(offset, d.or(taken.get(offset) ?? FALSE, bytes));
    const parts = given.map((part) => d.restrict(part, bytes));
    const isSettled = parts.every((part) => !d.testsBefore(part, first));
    const cofactors = isSettled
      ? [[d.onlyFrom(care, first), ...parts]]
      : d.cofactorsAt(first, [care, ...parts]);
    for (const [rest, ...left] of cofactors) {
      const key = left.join();
      d.charge(left.length >> 2);
      this.states[end].set(key, { care: d.or(this.states[end].get(key)?.care ?? FALSE, rest), parts: left });
    }
  }
}

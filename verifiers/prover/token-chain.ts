import { WINDOW_BYTES } from "../strings/abi.js";
import { type Assignment, type Bit, FALSE, not, TRUE } from "./symbolic/diagrams.js";
import { forbid } from "./symbolic/failure.js";
import { any, type Word } from "./symbolic/words.js";
import type { TokenShape } from "./tokens.js";
import type { Window } from "./window.js";

/** A token of one window, after `consumed` bytes of input and `written` bytes of output. */
export interface PlacedToken {
  consumed: number;
  written: number;
  shape: TokenShape;
}

/** The tokens of one shape that start at one offset of the window. */
export interface Token {
  consumed: number;
  written: number;
  /** The windows that hold one there, or the beginning of one that the window's end cuts. */
  when: Bit;
  /** A byte of its output. It means nothing outside `when`. */
  output(index: number): Word;
}

/** A byte of the right output is `byte` on the windows `when`. */
export interface Expectation {
  when: Bit;
  byte: Word;
}

/** The window, read token by token. Everything is built on demand, so a narrow step is cheap to prove. */
export class TokenChain {
  private readonly prefixes = new Map<number, Bit>([[0, TRUE]]);
  private readonly starts = new Map<TokenShape, Bit[]>();

  constructor(
    readonly window: Window,
    readonly shapes: readonly TokenShape[],
  ) {
    for (const shape of shapes) this.starts.set(shape, []);
  }

  /** Their windows never overlap, unless the window's end cuts them. */
  tokensAt(offset: number): Token[] {
    return this.shapes.map((shape) => ({
      consumed: shape.consumed,
      written: shape.written,
      when: this.startsAt(shape, offset),
      output: (index) => shape.output[index].map((bit) => this.window.moved(bit, offset)),
    }));
  }

  /** Fails if some valid string begins with one of the windows that a step has `refused`. */
  forbidViable(refused: Bit): void {
    if (refused === FALSE || (this.window.direction === "forward" && !this.mayBeViable(refused))) return;
    forbid(this.window.d, "invalid", refused, this.viableAmong(refused));
  }

  /** False only if no valid string begins with any of the windows. It forgets the bytes behind it, and so cannot say which. */
  private mayBeViable(windows: Bit): boolean {
    const { window } = this;
    const { d } = window;
    const rests = Array<Bit>(WINDOW_BYTES).fill(FALSE);
    rests[0] = windows;
    for (const [offset, rest] of rests.entries()) {
      for (const { consumed, when } of rest === FALSE ? [] : this.shapes) {
        const arriving = d.and(rest, window.moved(when, offset));
        const end = offset + consumed;
        if (arriving === FALSE) continue;
        if (end >= WINDOW_BYTES || d.intersects(arriving, window.endsAt(end))) return true;
        rests[end] = d.or(rests[end], d.onlyFrom(arriving, window.firstVariableAt(end)));
      }
    }
    return false;
  }

  /** The windows whose first `consumed` bytes are whole, valid tokens with `written` bytes of output. */
  prefix(consumed: number, written: number): Bit {
    if (consumed < 0 || consumed > WINDOW_BYTES || written < 0) return FALSE;
    const key = written * (WINDOW_BYTES + 1) + consumed;
    let windows = this.prefixes.get(key);
    if (windows === undefined) {
      const byLastToken = this.shapes.map((shape) =>
        this.leadingTo({ consumed: consumed - shape.consumed, written: written - shape.written, shape }),
      );
      windows = any(this.window.d, byLastToken);
      this.prefixes.set(key, windows);
    }
    return windows;
  }

  /** What byte `index` of the output must be, on a set of windows that includes `input`, which has such a byte. */
  expectation(input: Assignment, index: number): Expectation {
    for (const token of this.tokensOn(input)) {
      const byte = token.shape.output[index - token.written];
      if (byte)
        return {
          when: this.leadingTo(token),
          byte: byte.map((bit) => this.window.moved(bit, token.consumed)),
        };
    }
    throw new Error(`The prover asked for byte ${index} of a shorter output.`);
  }

  /** The whole, valid tokens at the start of one window. */
  *tokensOn(input: Assignment): Generator<PlacedToken> {
    const { d } = this.window;
    for (let consumed = 0, written = 0; ; ) {
      d.charge(2);
      const shape = this.shapes.find(
        (shape) =>
          consumed + shape.consumed <= WINDOW_BYTES && d.holds(this.startsAt(shape, consumed), input),
      );
      if (!shape) return;
      yield { consumed, written, shape };
      consumed += shape.consumed;
      written += shape.written;
    }
  }

  /**
   * The windows that some valid string begins with: valid tokens, of which the window's end may cut the last,
   * or with which the string ends.
   * It means nothing outside `care`.
   */
  viableAmong(care: Bit): Bit {
    const { d, unit } = this.window;
    // Each entry starts from nothing and gathers the ways to arrive there; past the end, all arrive at the end.
    const boundaries = Array<Bit>(WINDOW_BYTES + 1).fill(FALSE);
    boundaries[0] = TRUE;
    let ended = FALSE;
    for (let offset = 0; offset < WINDOW_BYTES; offset += unit) {
      if (!d.intersects(care, boundaries[offset])) continue;
      ended = d.or(ended, d.and(boundaries[offset], this.window.endsAt(offset)));
      for (const { consumed, when } of this.tokensAt(offset)) {
        const next = Math.min(offset + consumed, WINDOW_BYTES);
        const arriving = d.and(boundaries[offset], when);
        if (d.intersects(care, arriving)) boundaries[next] = d.or(boundaries[next], arriving);
      }
    }
    return d.or(ended, boundaries[WINDOW_BYTES]);
  }

  private leadingTo({ consumed, written, shape }: PlacedToken): Bit {
    const before = this.prefix(consumed, written);
    return before === FALSE ? FALSE : this.window.d.and(before, this.startsAt(shape, consumed));
  }

  /**
   * Where the window's end cuts the token: the windows that hold the beginning of one. No token starts at the string's
   * end, and none spans it, so a chain of them from the window's start never passes it.
   */
  private startsAt(shape: TokenShape, offset: number): Bit {
    const starts = this.starts.get(shape) as Bit[];
    const { window } = this;
    starts[offset] ??= window.d.and(window.moved(shape.when, offset), not(window.endsAt(offset)));
    return starts[offset];
  }
}

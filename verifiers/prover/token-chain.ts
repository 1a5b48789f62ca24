import { WINDOW_BYTES } from "../strings/abi.js";
import { type Assignment, type Bit, FALSE, TRUE } from "./symbolic/diagrams.js";
import { any, type Word } from "./symbolic/words.js";
import type { TokenShape } from "./tokens.js";
import type { Window } from "./window.js";

/** A token of one window, after `consumed` bytes of input and `written` bytes of output. */
export interface PlacedToken {
  consumed: number;
  written: number;
  shape: TokenShape;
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
  private viableWindows?: Bit;

  constructor(
    readonly window: Window,
    readonly shapes: readonly TokenShape[],
  ) {
    for (const shape of shapes) this.starts.set(shape, []);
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

  /** The windows that some valid string begins with: valid tokens, of which the window's end may cut the last. */
  viable(): Bit {
    if (this.viableWindows !== undefined) return this.viableWindows;
    const { d, unit } = this.window;
    // Each entry starts from nothing and gathers the ways to arrive there; past the end, all arrive at the end.
    const boundaries = Array<Bit>(WINDOW_BYTES + 1).fill(FALSE);
    boundaries[0] = TRUE;
    for (let offset = 0; offset < WINDOW_BYTES; offset += unit) {
      for (const shape of this.shapes) {
        const next = Math.min(offset + shape.consumed, WINDOW_BYTES);
        boundaries[next] = d.or(boundaries[next], d.and(boundaries[offset], this.startsAt(shape, offset)));
      }
    }
    this.viableWindows = boundaries[WINDOW_BYTES];
    return this.viableWindows;
  }

  private leadingTo({ consumed, written, shape }: PlacedToken): Bit {
    const before = this.prefix(consumed, written);
    return before === FALSE ? FALSE : this.window.d.and(before, this.startsAt(shape, consumed));
  }

  /** Where the window's end cuts the token: the windows that hold the beginning of one. */
  private startsAt(shape: TokenShape, offset: number): Bit {
    const starts = this.starts.get(shape) as Bit[];
    starts[offset] ??= this.window.moved(shape.when, offset);
    return starts[offset];
  }
}

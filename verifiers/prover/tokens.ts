import type { Program } from "../../wasm/program.js";
import { OUTPUT_BYTES, WINDOW_BYTES } from "../strings/abi.js";
import { casesOf } from "./symbolic/cases.js";
import { type Bit, FALSE, not, TRUE } from "./symbolic/diagrams.js";
import { Failure } from "./symbolic/failure.js";
import { any, times, type Word } from "./symbolic/words.js";
import type { Window } from "./window.js";

/** All the tokens of one length whose output has one length. */
export interface TokenShape {
  consumed: number;
  written: number;
  /** The windows that have such a token at the place in question. */
  when: Bit;
  /** Means nothing outside `when`. */
  output: Word[];
}

/** All that a spec answers at one place. Every other window is invalid there. */
export interface Reading {
  shapes: TokenShape[];
  incomplete: Bit;
}

/** A spec breaks a condition of the induction on the windows `inputs`, whose bytes [start, end) show it. */
export class BrokenSpec extends Error {
  constructor(
    message: string,
    readonly inputs: Bit,
    readonly start = 0,
    readonly end = WINDOW_BYTES,
  ) {
    super(message);
  }
}

const INVALID = 2 ** 32 - 1;
const INCOMPLETE = 2 ** 32 - 2;
const MAX_PATHS = 256;

/** The fields of a result that is not negative. */
const fieldsOf = (result: number) => ({ consumed: result & 0xff, written: result >>> 8 });

export function readToken(window: Window, spec: Program, offset: number): Reading {
  const { d } = window;
  const broken = (message: string, inputs: Bit) => new BrokenSpec(message, inputs, offset);
  const { exits, memory } = runSpec(window, spec, offset);
  const inputsByResult = new Map<number, Bit>();
  for (const exit of exits) {
    for (const { value, when } of casesOf(d, exit.result, exit.when)) {
      const { consumed, written } = fieldsOf(value);
      const fits = consumed > 0 && offset + consumed <= WINDOW_BYTES && written <= OUTPUT_BYTES;
      if (!window.padding && value !== INVALID) {
        if (!fits) {
          throw broken(
            `The spec returns ${value | 0}. It must return -1 where no token starts, or where the string's end cuts one. ` +
              `Otherwise it must return consumed | written << 8, with consumed from 1 to ${WINDOW_BYTES} and written at most ${OUTPUT_BYTES}`,
            when,
          );
        }
        const past = d.and(when, window.endsBy(consumed - 1));
        if (past !== FALSE) {
          throw broken(
            `The spec consumes ${consumed} bytes where fewer are left. It must never consume more than \`left\``,
            past,
          );
        }
      } else if (value < INCOMPLETE && !(fits && consumed % window.unit === 0)) {
        throw broken(
          `The spec returns ${value | 0}. It must return -1, -2 or consumed | written << 8, with consumed a ` +
            `positive multiple of ${window.unit} that stays in the window and written at most ${OUTPUT_BYTES}`,
          when,
        );
      }
      if (value !== INVALID) inputsByResult.set(value, d.or(inputsByResult.get(value) ?? FALSE, when));
    }
  }
  const incomplete = inputsByResult.get(INCOMPLETE) ?? FALSE;
  inputsByResult.delete(INCOMPLETE);

  const shapes = [...inputsByResult].map(([result, when]) => {
    const { consumed, written } = fieldsOf(result);
    return {
      consumed,
      written,
      when,
      output: times(written, (i) => memory.byteAt(window.memory.output.start + i, when)),
    };
  });
  return { shapes, incomplete };
}

function runSpec(window: Window, spec: Program, offset: number) {
  try {
    return window.run(spec, offset, { maxPaths: MAX_PATHS });
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    const rule = {
      fuel: "runs out of fuel",
      store: "stores where a step may not",
      load: `reads outside the window${window.padding ? `. For a token that address ${window.memory.input.end} cuts short, return -2 before loading` : ""}`,
    };
    throw new BrokenSpec(
      `The spec ${rule[error.fault as keyof typeof rule] ?? "traps"}`,
      error.inputs,
      offset,
    );
  }
}

/**
 * The task's tokens: what the spec answers at the start of a window, once that has been shown to meet the
 * conditions of the induction. Each shape then depends on its own bytes alone, their marks included.
 */
export function tokensOf(window: Window, spec: Program): TokenShape[] {
  const { shapes, incomplete } = readToken(window, spec, 0);
  if (incomplete !== FALSE) {
    throw new BrokenSpec(
      "The spec calls a whole window incomplete. A token must fit in one window",
      incomplete,
    );
  }
  const tokens = shapes.map((shape) => withoutLookahead(window, shape));
  if (window.padding) checkPadding(window, window.padding, tokens);
  else if (!lastToken(window, tokens)) {
    throw new BrokenSpec(
      "The spec lets no token end a string. Accept one whose length equals `left`",
      TRUE,
      0,
      0,
    );
  }
  return tokens;
}

/** Some token with which a string can end, where there is no padding. */
export function lastToken(window: Window, tokens: readonly TokenShape[]): Uint8Array | undefined {
  for (const { when, consumed } of tokens) {
    const input = window.d.example(when, window.endsAt(consumed));
    if (input) return window.contentOn(input).subarray(0, consumed);
  }
  return undefined;
}

function withoutLookahead(window: Window, shape: TokenShape): TokenShape {
  const { d } = window;
  const own = (f: Bit) => window.onPrefix(f, shape.consumed);
  const parts = [TRUE, ...shape.output.flat()].map((bit) => d.and(shape.when, bit));
  const ahead = parts.find((part) => own(part) !== part);
  if (ahead !== undefined && !window.padding) {
    throw new BrokenSpec(
      `The spec's answer for a ${shape.consumed}-byte token depends on what follows it. Only the token's own bytes, and ` +
        "whether `left` equals its length, may decide its length and its output",
      d.and(own(ahead), not(ahead)),
    );
  }
  if (ahead !== undefined) {
    throw new BrokenSpec(
      `The spec looks past the end of a ${shape.consumed}-byte token. A token's own bytes must decide its length ` +
        "and its output",
      d.and(own(ahead), not(ahead)),
    );
  }
  return {
    ...shape,
    output: shape.output.map((byte) => byte.map((bit) => own(d.restrict(bit, shape.when)))),
  };
}

function checkPadding(window: Window, token: Uint8Array, tokens: readonly TokenShape[]): void {
  const { d, unit } = window;
  const shortest = tokens.filter(({ consumed }) => consumed === unit).map(({ when }) => when);
  const padding = window.ofLength(0);
  if (!d.intersects(padding, any(d, shortest))) {
    throw new BrokenSpec("The padding is not one valid token. Choose one that is", padding, 0, unit);
  }
  // A token that padding could complete, after a cut anywhere, ends in padding.
  for (const { consumed, when } of tokens) {
    const completed = d.and(when, window.holding(token, consumed - unit));
    if (consumed > unit && completed !== FALSE) {
      throw new BrokenSpec(
        "The padding completes a token that a string's end has cut. Choose padding that ends no longer token",
        completed,
        0,
        consumed,
      );
    }
  }
}

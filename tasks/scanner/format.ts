import type { Code } from "../machinery/families/emit.js";

export const TEXT_BYTES = 64;

/**
 * One rule of a syntax. Its `step` says what it does with one byte, and its `masks` do the same to 64 at once.
 * Both may use the sets and variables of the mechanisms before it.
 */
export interface Mechanism {
  title: string;
  prose: string;
  /** Sets of bytes, by their names in capitals. */
  sets: Record<string, readonly number[]>;
  /** The carried variables, each with how many of its bits count. */
  state: Record<string, number>;
  /** How many of the bytes before the block it looks at, as `c1`, `c2` and so on. */
  lookBack?: number;
  /** The bytes that change how all later text is read. They guide the proof. */
  delimiters?: number[];
  /** The output masks in which it sets bits. */
  marks: string[];
  /** AssemblyScript on i32, in which `is(SET)` tests the byte `c` and `mark(mask)` sets its bit. */
  step: Code;
  /** Masks that are no set of single bytes: expressions of the vectors `c`, `c1` and so on, and of `splat(n)`. */
  vectors?: Record<string, string>;
  /** AssemblyScript on u64, in which each set is a mask. */
  masks: Code;
  /** Pieces of text for the workload. See `LETTERS`. */
  samples: string[];
}

/** A class of the workload. A piece of its text is one of `samples`, each as likely as the others. */
export interface TextClass {
  name: string;
  share: number;
  samples: string[];
}

export interface Format {
  introduction: string;
  mechanisms: Mechanism[];
  classes: TextClass[];
  /** The text of the worked example, which is cut or filled to a block. */
  example: string;
}

/** In a sample, these stand for a random word, a random number, and one to five words. */
export const LETTERS = "\x01";
export const DIGITS = "\x02";
export const PHRASE = "\x03";

export const bytesOf = (text: string): number[] => [...text].map((one) => one.charCodeAt(0));

export function range(first: number, last: number): number[] {
  return Array.from({ length: last - first + 1 }, (_, index) => first + index);
}

/** Each set once, with its bytes ascending. */
export function setsOf(mechanisms: readonly Mechanism[]): [name: string, bytes: number[]][] {
  const sets: Mechanism["sets"] = Object.assign({}, ...mechanisms.map(({ sets }) => sets));
  return Object.entries(sets).map(([name, bytes]) => [name, [...new Set(bytes)].sort((a, b) => a - b)]);
}

/** The stretches of consecutive bytes in an ascending list. */
export function runsOf(bytes: readonly number[]): [first: number, last: number][] {
  const lasts = bytes.filter((byte) => !bytes.includes(byte + 1));
  return bytes.filter((byte) => !bytes.includes(byte - 1)).map((first, run) => [first, lasts[run]]);
}

export interface Layout {
  /** A byte for each variable. Earlier bytes of text come last, so that they adjoin the block's. */
  fields: { name: string; bits: number; at: number }[];
  lookBack: number;
  stateBytes: number;
  marks: string[];
}

export function layoutOf(mechanisms: readonly Mechanism[]): Layout {
  const fields = mechanisms
    .flatMap(({ state }) => Object.entries(state))
    .map(([name, bits], at) => ({ name, bits, at }));
  const lookBack = Math.max(...mechanisms.map(({ lookBack = 0 }) => lookBack));
  return {
    fields,
    lookBack,
    stateBytes: 16 * Math.max(1, Math.ceil((fields.length + lookBack) / 16)),
    marks: [...new Set(mechanisms.flatMap(({ marks }) => marks))],
  };
}

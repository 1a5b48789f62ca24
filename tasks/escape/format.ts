import type { Code } from "../machinery/families/emit.js";

// Throughout this family, a string holds one byte in each character.

/** A kind of token that takes several bytes. Its first byte, the lead, never stands for itself. */
export interface Escape {
  /** Lower-case words, unique in a format. */
  title: string;
  /** The lead, and a marker if there is one. At most one escape of a lead has none. */
  prefix: string;
  /** The bytes that may follow the prefix. No marker of the same lead is among those of an unmarked escape. */
  follows: string;
  prose: Code;
  example: { token: string; bytes: string };
  /** For the oracle: with `at` past the prefix, it calls `put` for each byte, and returns the token's end or 0. */
  literal: Code;
  /** For the workload: it writes what follows the prefix, by `emit`. */
  sample: Code;
  given: {
    /** Declarations, and the lines of `buildTables` that fill them. */
    tables?: { declare: Code; fill: Code };
  } & (
    | {
        length: number;
        /** With `at` past the prefix, it returns the one byte that the token stands for, or else more than 255. */
        byte: Code;
      }
    | {
        /** It writes the output, and sets `from` and `to` to the bytes read and written, or returns -1. */
        body: Code;
      }
  );
}

/** Bytes of the input that stand for nothing, or one that stands for another. That other is never spelled. */
export interface Replacement {
  title: string;
  bytes: string;
  by: string;
}

/** How a set of bytes is written. No byte is in two sets, and no spelling has over 7 bytes. */
export interface Spelling {
  title: string;
  bytes: string;
  spell(byte: number): string;
  prose: Code;
  /** For the oracle: it writes the spelling of `byte`, by `emit`. */
  literal: Code;
  /** For the given's `buildTables`: calls of `define` for the whole set. */
  fill: Code;
}

export type Mechanism = Escape | Replacement | Spelling;

type Range = readonly [least: number, most: number];

/** Strings in which stretches of plain text and bursts of one mechanism's tokens take turns. */
export interface WorkloadClass {
  name: string;
  share: number;
  gap: Range;
  burst: Range;
  mix: readonly (readonly [Mechanism, weight: number])[];
}

export interface Format {
  introduction: string;
  escapes: Escape[];
  replacements: Replacement[];
  /** Bytes that make the input invalid, unless they are inside an escape. */
  forbidden: string;
  spellings: Spelling[];
  classes: WorkloadClass[];
  /** How many vectors of plain text the given copies in a step. Three fit the window only after short tokens. */
  vectors: 2 | 3;
}

export function leadsOf({ escapes }: Pick<Format, "escapes">): string {
  return [...new Set(escapes.map(({ prefix }) => prefix[0]))].join("");
}

/** The bytes that do not stand for themselves in the input. */
export function reservedOf(format: Pick<Format, "escapes" | "replacements" | "forbidden">): string {
  return leadsOf(format) + format.forbidden + format.replacements.map(({ bytes }) => bytes).join("");
}

export function spelledOf({ spellings }: Pick<Format, "spellings">): string {
  return spellings.map(({ bytes }) => bytes).join("");
}

/** The bytes at which copying has to stop. A byte that stands for another is changed on the way. */
export function stopsOf(format: Format): string {
  const dropped = format.replacements.filter(({ by }) => by === "").map(({ bytes }) => bytes);
  return leadsOf(format) + format.forbidden + dropped.join("") + spelledOf(format);
}

export function written({ spellings }: Format, bytes: string): string {
  const spell = (byte: string) =>
    spellings.find((spelling) => spelling.bytes.includes(byte))?.spell(byte.charCodeAt(0)) ?? byte;
  return [...bytes].map(spell).join("");
}

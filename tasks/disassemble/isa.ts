import type { Code } from "../machinery/families/emit.js";

export interface Field {
  /** One letter. */
  name: string;
  /** The bits of the word that it is made of, the most significant first. */
  places: number[];
  signed?: boolean;
}

/** `{printer formula}` in a text is an operand. A row without a text says that the word is no instruction. */
export interface Row {
  when?: string;
  text?: string;
}

/** How the workload departs from random bits. */
export type Habit = { percent: number; field: string } & (
  | { equals: string }
  | { fitsBits: number }
  | { among: number[] }
);

export interface Format {
  title: string;
  opcode: number;
  share: number;
  fields: Field[];
  /** The first that applies counts, and the last always applies. */
  rows: Row[];
  habits: Habit[];
}

export interface Range {
  least: number;
  most: number;
}

/** Code of the given that writes an operand at `at`, and gives its end. */
export interface QuickCode {
  call(at: string, value: string): string;
  /** It wants the value shifted left by this, as an offset into a table. */
  shift?: number;
  /** How many bytes from `at` it may store to. */
  reach: number;
  /** Whether it writes the text that follows, too. */
  takesSuffix?: boolean;
  /** What it needs at the top level, and in `buildTables`. Equal texts are emitted once. */
  declarations: string[];
  tables: string[];
}

/** One way to spell a number. It is stated three times over, so that each statement checks the others. */
export interface Printer {
  name: string;
  spec: string;
  text(value: number): string;
  /** Declares `put<Name>(value)`, for the oracle. */
  literal: Code;
  quick(range: Range, suffix: string): QuickCode;
}

/** An instruction set, as far as a disassembler cares. */
export interface Isa {
  introduction: string;
  bits: number;
  opcode: Field;
  formats: Format[];
  printers: Printer[];
  /** The text of a word that is no instruction. Its field `w` is the whole word. */
  otherwise: string;
  /** The share of random words in the workload. */
  randomShare: number;
}

export interface Operand {
  printer: Printer;
  formula: string;
}

export function piecesOf(text: string, printers: readonly Printer[]): (string | Operand)[] {
  const pieces = text.split(/\{(\w+ [^{}]+)\}/).map((piece, index) => {
    if (index % 2 === 0) return piece;
    const [name] = piece.split(" ");
    const printer = printers.find((one) => one.name === name);
    if (!printer) throw new Error(`"${text}" names no printer.`);
    return { printer, formula: piece.slice(name.length + 1) };
  });
  return pieces.filter((piece) => piece !== "");
}

/** A stretch of neighbouring bits of the word, whose lowest is bit `to` of its field. */
export interface Run {
  low: number;
  width: number;
  to: number;
}

/** The most significant first. */
export function runsOf({ places }: Field): Run[] {
  const runs: Run[] = [];
  for (const [index, low] of places.entries()) {
    const width = places[index - 1] === low + 1 ? (runs.pop() as Run).width + 1 : 1;
    runs.push({ low, width, to: places.length - 1 - index });
  }
  return runs;
}

export function bitsFrom(high: number, low: number): number[] {
  return Array.from({ length: high - low + 1 }, (_, index) => high - index);
}

export function wholeWord({ bits }: Pick<Isa, "bits">): Field {
  return { name: "w", places: bitsFrom(bits - 1, 0) };
}

export function fieldsIn(formula: string, fields: readonly Field[]): Field[] {
  return fields.filter(({ name }) => new RegExp(`\\b${name}\\b`).test(formula));
}

export const capitalised = (name: string): string => name[0].toUpperCase() + name.slice(1);

export const hex = (value: number | bigint): string => `0x${value.toString(16)}`;

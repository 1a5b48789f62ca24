import type { Drawing } from "../../machinery/families/drawing.js";
import type { Habit, Printer, Row } from "../isa.js";

/** The bits of a word beside its opcode. */
export const OPERAND_BITS = 19;

/** What all formats of one instruction set have in common. */
export interface Dialect {
  registerBits: number;
  /** The numbers of the register that reads as 0, and of the stack pointer. Both are below 16. */
  zero: number;
  stack: number;
  comma: string;
  /** What stands before an immediate. */
  mark: string;
  bracketed: boolean;
}

export interface Sketch {
  title: string;
  /** Each field's width. Bits that are left over must be 0. */
  widths: Record<string, number>;
  signed?: string;
  /** The field that is cut into pieces. */
  scattered?: string;
  /** With ", " between operands, and "#" before an immediate, whatever the dialect. */
  rows: (Row | false)[];
  habits: Habit[];
  printers: Printer[];
}

export interface Mechanism {
  /** Roughly how much work its text is. A draw keeps the mean of these within a band. */
  effort: number;
  sketch(draw: Drawing, dialect: Dialect): Sketch;
}

/** 2^bits of the words, among them all of `needed`, in a drawn order. */
export function someOf(draw: Drawing, bits: number, words: string, needed: string[] = []): string[] {
  const others = draw.shuffled(words.split(" ").filter((word) => !needed.includes(word)));
  return draw.shuffled([...needed, ...others].slice(0, 1 << bits));
}

export function sometimes(draw: Drawing, field: string, equals: string | number): Habit {
  return { percent: draw.between(10, 35), field, equals: `${equals}` };
}

export function mostlySmall(draw: Drawing, field: string, width: number): Habit {
  return { percent: 5 * draw.between(12, 19), field, fitsBits: width - draw.between(2, 4) };
}

export function address({ bracketed }: Dialect, base: string, offset?: string): string {
  if (!bracketed) return `${offset ?? ""}(${base})`;
  return offset ? `[${base}, #${offset}]` : `[${base}]`;
}

export const CONDITIONS = "eq ne cs cc mi pl vs vc hi ls ge lt gt le ltu geu z nz";

import { type Drawing, sum } from "../machinery/families/drawing.js";
import type { Code } from "../machinery/families/emit.js";

export const BLOCK_BITS = 128;
export const CHANNELS = ["red", "green", "blue", "alpha"];

export interface Field {
  name: string;
  width: number;
  /** A field that steers is fixed by each case of the proof. A list, of up to 64 bits, is read with `bits`. */
  role?: "steers" | "list";
}

/** Constants of the format. */
export interface Table {
  name: string;
  values: number[];
  columns: number;
}

/** A table that only the given has. */
export interface BuiltTable {
  name: string;
  about: string;
  bytes: number;
  fill: Code;
}

/** One mechanism, with all of its choices made. It decodes a whole block, or its colour, or its alpha. */
export interface Part {
  title: string;
  about: string;
  /** In groups, which a layout keeps together. */
  fields: Field[][];
  /** Whether a layout may tear single bits from its fields. */
  scattered?: boolean;
  /** The most bits that one output byte depends on, once those that steer are fixed. */
  slice: number;
  tables: Table[];
  /**
   * The definition, as lines of `name = expression` in what JavaScript and AssemblyScript share. The spec prints
   * them, and its examples, the oracle and the plain start run them.
   */
  perBlock: string[];
  /** These also see `i`, `x` and `y`, and define the part's channels. */
  perPixel: string[];
  /** Statements that see the fields, and write to `out`. A colour half may write anything to alpha. */
  given: Code;
  builtTables?: BuiltTable[];
}

/** `tag` ends the name of each table, and is unique in the format. */
export type Mechanism = (drawing: Drawing, tag: string) => Part;

/** For each field, the place in the block of each of its bits, from the lowest. */
export type Layout = Map<string, number[]>;

export interface Mode {
  /** The block's first bits, from bit 0 on. */
  prefix: string;
  share: number;
  /** One, or a colour half and then an alpha half. */
  parts: Part[];
  layout: Layout;
}

export interface Format {
  introduction: string;
  modes: Mode[];
  /** The prefix of blocks that decode to zeros. With those of the modes, it covers every block. */
  reserved?: string;
}

export function fieldsOf(parts: readonly Part[]): Field[] {
  return parts.flatMap((part) => part.fields.flat());
}

export function widthOf(fields: readonly Field[]): number {
  return sum(fields.map(({ width }) => width));
}

export function placesOf({ layout }: Mode, { name }: Field): number[] {
  return layout.get(name) ?? [];
}

export function nameOfFormula(formula: string): string {
  return formula.split(" = ", 1)[0];
}

export function channelsOf({ perPixel }: Part): string[] {
  return CHANNELS.filter((channel) => perPixel.some((formula) => nameOfFormula(formula) === channel));
}

/** A prefix as the number that the block's low bits hold. */
export function valueOfPrefix(prefix: string): number {
  return sum([...prefix].map((bit, place) => Number(bit) << place));
}

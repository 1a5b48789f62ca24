import { sum } from "../machinery/families/drawing.js";

/** Both ends included. */
export type Range = readonly [least: number, most: number];

/** One shape of token in the source code. Each byte, less the start of its range, is a digit of the token's index. */
export interface Form {
  name: string;
  bytes: readonly Range[];
  /** The places of the bytes, from the least significant digit up. */
  order: readonly number[];
  /** The value of index 0. */
  base: number;
  /** A smaller index is overlong, and invalid. */
  leastIndex?: number;
  /** A smaller index is valid, but encoders do not write it, so the workload has none. */
  leastWritten?: number;
  /** A byte that the least significant digit skips, as Shift-JIS skips 7F. */
  gap?: number;
  /** For a form of one byte: the value of each index, in place of `base`. */
  map?: readonly number[];
}

/** Forms that share a mechanism, and that occur together in text. */
export interface Section {
  /** What it is, and which real codes work so. */
  about: string;
  forms: readonly Form[];
  /** How a token's length shows, if the forms differ in it: by a range that only trail bytes have, or by top bits. */
  lengthBy?: { trails: Range } | "continuation";
}

/** `tag`, plus `bits` bits of the value from bit `shift` up. */
export interface OutputByte {
  tag: number;
  shift: number;
  bits: number;
}

/** How the target code writes the values from `least` up to those of the next spelling, once `bias` is taken off. */
export interface Spelling {
  least: number;
  bias: number;
  bytes: readonly OutputByte[];
}

export interface TextClass {
  name: string;
  share: number;
  /** By the name of a form: its share of the tokens. */
  weights: Readonly<Record<string, number>>;
  /** The percentage of tokens that keep the form of the one before, without a new choice. */
  stay: number;
}

export interface Format {
  /** The first paragraph of the spec. */
  about: string;
  sections: readonly Section[];
  /** Values that no token may have. All lie above the direct bytes. */
  holes: readonly Range[];
  target: { about: string; spellings: readonly Spelling[] };
  classes: readonly TextClass[];
}

/** Every source code has this form, and every target spells all of its values alike. */
export const DIRECT: Form = { name: "direct", bytes: [[0, 0x7f]], order: [0], base: 0 };

export function formsOf({ sections }: Pick<Format, "sections">): Form[] {
  return [DIRECT, ...sections.flatMap(({ forms }) => forms)];
}

export function sizeOf([least, most]: Range): number {
  return most - least + 1;
}

export function overlap(a: Range, b: Range): boolean {
  return a[0] <= b[1] && b[0] <= a[1];
}

/** From the least significant digit up. */
export function radicesOf({ bytes, order, gap }: Form): number[] {
  return order.map((place, rank) => sizeOf(bytes[place]) - (rank === 0 && gap !== undefined ? 1 : 0));
}

export function product(numbers: readonly number[]): number {
  return numbers.reduce((total, number) => total * number, 1);
}

/** By the place of a byte: what its digit is multiplied by. */
export function weightsOf(form: Form): number[] {
  return form.bytes.map((_, place) => product(radicesOf(form).slice(0, form.order.indexOf(place))));
}

export function countOf(form: Form): number {
  return product(radicesOf(form));
}

/** With any holes. */
export function valuesOf(form: Form): Range {
  if (form.map) return [Math.min(...form.map), Math.max(...form.map)];
  return [form.base + (form.leastIndex ?? 0), form.base + countOf(form) - 1];
}

export function holesOf({ holes }: Format, forms: readonly Form[]): Range[] {
  return holes.filter((hole) => forms.some((form) => overlap(hole, valuesOf(form))));
}

/** Those that some value of these forms has. */
export function spellingsOf({ target: { spellings } }: Format, forms: readonly Form[]): Spelling[] {
  return spellings.filter(({ least }, n) => {
    const values: Range = [least, (spellings[n + 1]?.least ?? Infinity) - 1];
    return forms.some((form) => overlap(values, valuesOf(form)));
  });
}

export function tokenOf(form: Form, index: number): number[] {
  const weights = weightsOf(form);
  return form.bytes.map(([least], place) => {
    const rank = form.order.indexOf(place);
    const byte = least + (Math.floor(index / weights[place]) % radicesOf(form)[rank]);
    return rank === 0 && byte >= (form.gap ?? Infinity) ? byte + 1 : byte;
  });
}

export function spell({ target: { spellings } }: Format, value: number): number[] {
  const { bias, bytes } = spellings.findLast(({ least }) => least <= value) ?? spellings[0];
  return bytes.map(({ tag, shift, bits }) => tag + (((value - bias) >>> shift) % 2 ** bits));
}

/** Bytes as a little-endian number. */
export function wordOf(bytes: readonly number[]): number {
  return sum(bytes.map((byte, place) => byte * 2 ** (8 * place)));
}

export function hex(number: number): string {
  return `0x${number.toString(16).padStart(2, "0")}`;
}

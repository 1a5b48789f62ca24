import { sum } from "../machinery/families/drawing.js";
import type { Code } from "../machinery/families/emit.js";

export const COLUMNS = 8;
export const ROWS = 4;
export const CHANNELS = ["red", "green", "blue", "alpha"];

/** The columns and rows of the pixels that share one value. */
export type Cell = readonly [number, number];
export const PIXEL: Cell = [1, 1];
export const TILE: Cell = [COLUMNS, ROWS];

export interface Sample {
  name: string;
  width: number;
  cell: Cell;
}

/** A name for the value that a sample has at the pixel which two formulas of `x` and `y` give. */
export interface Reading {
  name: string;
  sample: string;
  x: string;
  y: string;
}

export interface Table {
  name: string;
  values: number[];
}

export interface BuiltTable {
  name: string;
  bytes: number;
  fill: Code;
}

/** How samples become a colour. A formula is `name = expression`, alike in JavaScript and AssemblyScript. */
export interface Conversion {
  title: string;
  /** Why such formats exist. */
  about: string;
  samples: Sample[];
  neighbours?: Reading[];
  tables?: Table[];
  /** Formulas of `x` and `y` alone, which the given has as constants. */
  ofPosition?: string[];
  /** They define every channel. */
  formulas: string[];
  /** The most input bits that one channel depends on. */
  slice: number;
  /**
   * Formulas of vectors that define every channel of one row, in signed 16-bit lanes which storing clamps to a byte.
   * Or else the only sample, if the given looks whole pixels up by it.
   */
  given: string[] | { pixelsBy: Sample };
  builtTables?: BuiltTable[];
}

/** The bits of a sample from `low` upward. Padding has no sample. */
export interface Piece {
  sample?: string;
  low: number;
  width: number;
}

export type Packing = "little-endian" | "big-endian" | "bit planes" | "bit rows";
export type Order = "rows" | "bottom-up" | "twiddled";

/** One record for each cell. A record is its pieces, from its lowest bit up. */
export interface Plane {
  start: number;
  cell: Cell;
  pieces: Piece[];
  packing: Packing;
  order: Order;
}

export interface Mode {
  name: string;
  conversion: Conversion;
  planes: Plane[];
  share: number;
}

export interface Format {
  introduction: string;
  inputBytes: number;
  /** How many low bits of byte 0 give the mode. */
  modeBits: number;
  modes: Mode[];
  /** The channels, in the order of a pixel's bytes. */
  target: string[];
}

export const topOf = (width: number): number => (1 << width) - 1;

export const nameOfFormula = (formula: string): string => formula.slice(0, formula.indexOf(" = "));

export const strideOf = ({ pieces }: Pick<Plane, "pieces">): number => sum(pieces.map(({ width }) => width));

export const isSliced = ({ packing }: Plane): boolean => packing.startsWith("bit");

export const hasReserved = ({ modes, modeBits }: Format): boolean => modes.length < 1 << modeBits;

export function bytesOf(plane: Plane): number {
  return Math.ceil((strideOf(plane) * COLUMNS * ROWS) / (plane.cell[0] * plane.cell[1] * 8));
}

/** Each sample at the pixel itself, and then the neighbours. */
export function readingsOf({ samples, neighbours = [] }: Conversion): Reading[] {
  return [...samples.map(({ name }) => ({ name, sample: name, x: "x", y: "y" })), ...neighbours];
}

/** Those that the formulas use. */
export function usedReadingsOf(conversion: Conversion): Reading[] {
  const words = new Set(conversion.formulas.join(" ").match(/\w+/g));
  return readingsOf(conversion).filter(({ name }) => words.has(name));
}

/** A piece, and the bit of its plane's records at which it starts. */
export interface Placed extends Piece {
  plane: Plane;
  offset: number;
}

export function piecesOf(planes: Plane[], sample: string): Placed[] {
  return planes
    .flatMap((plane) =>
      plane.pieces.map((piece, n) => ({
        ...piece,
        plane,
        offset: strideOf({ pieces: plane.pieces.slice(0, n) }),
      })),
    )
    .filter((piece) => piece.sample === sample);
}

export function recordAt({ cell: [columns, rows], order }: Plane, x: number, y: number): number {
  if (order === "twiddled") return (x & 1) + 2 * (y & 1) + 2 * (x & 2) + 4 * (y & 2) + 4 * (x & 4);
  const row = Math.floor((order === "bottom-up" ? ROWS - 1 - y : y) / rows);
  return row * (COLUMNS / columns) + Math.floor(x / columns);
}

/** Where a bit of a record lies in the block, counted from the lowest bit of byte 0. */
export function placeOf(plane: Plane, record: number, bit: number): number {
  const stride = strideOf(plane);
  const [row, column] = [record >> 3, record & 7];
  const places: Record<Packing, number> = {
    "little-endian": record * stride + bit,
    "big-endian": (record * stride + stride - 1 - bit) ^ 7,
    "bit planes": 8 * (ROWS * bit + row) + 7 - column,
    "bit rows": 8 * (stride * row + bit) + 7 - column,
  };
  return 8 * plane.start + places[plane.packing];
}

import type { Drawing } from "../../machinery/families/drawing.js";
import type { Field, Table } from "../format.js";
import { list, perPixelTable, table } from "./common.js";

type OfPixel = (x: number, y: number) => number;

const ORDERS: OfPixel[] = [
  (x, y) => 4 * x + y,
  (x, y) => (x & 1) + 2 * (y & 1) + 2 * (x & 2) + 4 * (y & 2),
  (x, y) => 4 * y + (y & 1 ? 3 - x : x),
  (x, y) => 4 * x + (x & 1 ? 3 - y : y),
  (x, y) => 4 * (3 - y) + x,
  (x, y) => 15 - 4 * x - y,
];

/** Where pixel i stands in a list: an expression, and the table that it may need. */
export function drawOrder(drawing: Drawing, tag: string): { place: string; tables: Table[] } {
  if (drawing.between(0, 3) === 0) return { place: "i", tables: [] };
  const order = table(`PLACE${tag}`, perPixelTable(drawing.oneOf(ORDERS)));
  return { place: `${order.name}[i]`, tables: [order] };
}

export interface Indices {
  fields: Field[];
  tables: Table[];
  /** Formulas that define `index` for pixel i. */
  formulas: string[];
}

/** An index for each pixel, in a drawn order: whole, or with its top bit in a plane of its own, as in ETC. */
export function drawIndices(drawing: Drawing, tag: string, name: string, width: number): Indices {
  const { place, tables } = drawOrder(drawing, tag);
  if (drawing.between(0, 2) > 0)
    return {
      fields: [list(name, 16 * width)],
      tables,
      formulas: [`index = bits(${name}, ${width} * ${place}, ${width})`],
    };
  const low = width - 1;
  return {
    fields: drawing.shuffled([list(`${name}L`, 16 * low), list(`${name}H`, 16)]),
    tables,
    formulas: [
      `k = ${place}`,
      `index = bits(${name}L, ${low > 1 ? `${low} * ` : ""}k, ${low}) + ${1 << low} * bits(${name}H, k, 1)`,
    ],
  };
}

const HALVINGS: OfPixel[] = [
  (x) => x >> 1,
  (_, y) => y >> 1,
  (x, y) => (x >> 1) ^ (y >> 1),
  (x, y) => (2 * x + (y >> 1) + 2 * y > 6 ? 1 : 0),
  (_, y) => y & 1,
];

/** Two ways to halve a block, as one table of two rows. */
export function drawHalvings(drawing: Drawing, tag: string): Table {
  return table(`HALF${tag}`, drawing.shuffled(HALVINGS).slice(0, 2).flatMap(perPixelTable));
}

/** A block as four cells of four pixels. */
export interface Cells {
  noun: string;
  /** Expressions in x and y: the pixel's cell, and its place there. */
  cell: string;
  place: string;
  /** In a given: the offset in the output of a cell's first pixel, and of its four pixels from there. */
  start: string;
  offsets: number[];
}

export const SQUARES: Cells = {
  noun: "2 × 2 square",
  cell: "(x >> 1) + (y & 2)",
  place: "(x & 1) + 2 * (y & 1)",
  start: "8 * (cell & 1) + 16 * (cell & 2)",
  offsets: [0, 4, 16, 20],
};
export const ROWS: Cells = { noun: "row", cell: "y", place: "x", start: "16 * cell", offsets: [0, 4, 8, 12] };
export const COLUMNS: Cells = {
  noun: "column",
  cell: "x",
  place: "y",
  start: "4 * cell",
  offsets: [0, 16, 32, 48],
};

/** Distinct ways to cut a block into regions, along lines and curves. Pixel 0 is always in region 0. */
export function drawShapes(drawing: Drawing, count: number, regions: number): number[][] {
  const shapes: number[][] = [];
  const drawShape = () => {
    const [a, b, c] = [drawing.between(-6, 6), drawing.between(-6, 6), drawing.between(-3, 3)];
    const heights = perPixelTable((x, y) => a * x + b * y + c * (x - 1) * (y - 2));
    const cuts = drawing.shuffled(heights).slice(0, regions - 1);
    const bands = heights.map((height) => cuts.filter((cut) => height > cut).length);
    return bands.map((band) => [...new Set(bands)].indexOf(band));
  };
  const isNew = (shape: number[]) => shapes.every((other) => other.join() !== shape.join());
  while (shapes.length < count)
    shapes.push(drawing.until(drawShape, (shape) => shape.includes(regions - 1) && isNew(shape)));
  return shapes;
}

import type { Drawing } from "../../machinery/families/drawing.js";
import { type Cell, CHANNELS, type Conversion, PIXEL, type Sample, topOf } from "../format.js";
import { rescaled, vector } from "../sources/lanes.js";

export type Mechanism = (drawing: Drawing) => Conversion;

export const COLOURS = CHANNELS.slice(0, 3);

export const sample = (name: string, width: number, cell: Cell = PIXEL): Sample => ({ name, width, cell });

/** The samples `r`, `g` and `b`. */
export const colourSamples = (width: (index: number) => number): Sample[] =>
  COLOURS.map((colour, n) => sample(colour[0], width(n)));

/** The formulas of red, green and blue, each from the item in its place. */
export const eachColour = <T>(
  items: readonly T[],
  expression: (item: T, index: number) => string,
): string[] => COLOURS.map((colour, n) => `${colour} = ${expression(items[n], n)}`);

export const opaque = { formula: "alpha = 255", given: `alpha = ${vector(255)}` };

/** An alpha channel of one of some widths. With a width of 0 it is opaque. */
export function drawAlpha(drawing: Drawing, widths: number[]): typeof opaque & { samples: Sample[] } {
  const width = drawing.oneOf(widths);
  if (width === 0) return { ...opaque, samples: [] };
  return {
    samples: [sample("a", width)],
    formula: `alpha = rescale(a, ${topOf(width)})`,
    given: `alpha = ${rescaled("a", topOf(width))}`,
  };
}

/** A sum of multiples, as a person would write it. A term with no name is a constant. */
export function linear(terms: [factor: number, name?: string][]): string {
  return terms
    .filter(([factor]) => factor !== 0)
    .map(([factor, name]) => (name ? `${factor} * ${name}` : `${factor}`))
    .join(" + ")
    .replaceAll("+ -", "- ");
}

import { times } from "../../machinery/families/drawing.js";
import { loop } from "../../machinery/families/emit.js";
import type { Mechanism } from "../format.js";
import {
  asLanes,
  colourFields,
  declared,
  drawRising,
  packed,
  RGB,
  steering,
  table,
  widened,
} from "./common.js";
import { drawIndices } from "./pixels.js";

/** For each of four paints, its base colour and how many distances it lies from it. */
const FIGURES = [
  { bases: [0, 1, 1, 1], steps: [0, 1, 0, -1] },
  { bases: [0, 0, 1, 1], steps: [1, -1, 1, -1] },
  { bases: [0, 0, 0, 1], steps: [-1, 0, 2, 0] },
  { bases: [0, 0, 1, 1], steps: [0, 2, -1, 0] },
];

/** The T and H modes of ETC2. */
export const paints: Mechanism = (drawing, tag) => {
  const indices = drawIndices(drawing, tag, "I", 2);
  const widths = RGB.map(() => drawing.between(4, 5));
  const colours = colourFields(RGB, 2, ({ lane }) => widths[lane], drawing.coin());
  const figures = drawing.shuffled(FIGURES).slice(0, 2);
  const [bases, steps] = (["bases", "steps"] as const).map((key) =>
    table(
      key.toUpperCase() + tag,
      figures.flatMap((figure) => figure[key]),
      4,
    ),
  );
  const distances = table(`DISTANCES${tag}`, drawRising(drawing, 8, drawing.between(3, 5), 50));
  const perBlock = [...widened(colours), `distance = ${distances.name}[D]`];
  return {
    title: "paint colours",
    about:
      "For blocks of two unlike hues. Each pixel takes one of four paints, and a paint is one of two base colours, moved along " +
      "the grey axis by a multiple of a distance. FIGURE chooses how the paints lie.",
    fields: [[steering("FIGURE", 1)], colours, [{ name: "D", width: 3 }], indices.fields],
    scattered: true,
    slice: 2 * Math.max(...widths) + 5,
    tables: [distances, bases, steps, ...indices.tables],
    perBlock,
    perPixel: [
      ...indices.formulas,
      `base = ${bases.name}[4 * FIGURE + index]`,
      `shift = ${steps.name}[4 * FIGURE + index] * distance`,
      ...RGB.map(({ name, value }) => `${name} = clamp(pick(base, ${value}0, ${value}1) + shift)`),
    ],
    given: [
      declared(perBlock),
      times(2, (n) => `const base${n} = lanes(${packed(RGB, n)});`),
      times(2, (n) => [
        `const isSecond${n} = i16x8.neg(v128.load(${bases.name}_LANES + 32 * FIGURE, ${16 * n}));`,
        `const shifts${n} = i16x8.mul(splat(distance), v128.load(${steps.name}_LANES + 32 * FIGURE, ${16 * n}));`,
        `const paints${n} = i16x8.add(v128.bitselect(base1, base0, isSecond${n}), shifts${n});`,
      ]),
      "storeColours(SCRATCH, paints0, paints1);",
      loop("i", 16, declared(indices.formulas), "copyColour(out, i, index);"),
    ],
    builtTables: [asLanes(bases, 4), asLanes(steps, 4)],
  };
};

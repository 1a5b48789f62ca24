import { loop } from "../../machinery/families/emit.js";
import type { Mechanism } from "../format.js";
import { declared, list, RGB, steering, table } from "./common.js";
import { COLUMNS, ROWS, SQUARES } from "./pixels.js";

/** In 64ths: what U and V add to red, green and blue. After BT.601, BT.709, BT.2020 and YCoCg. */
const MATRICES = [
  [0, 90, -22, -46, 113, 0],
  [0, 101, -12, -30, 119, 0],
  [0, 94, -11, -37, 120, 0],
  [64, -64, 0, 64, -64, -64],
];

export const lumaChroma: Mechanism = (drawing, tag) => {
  const cells = drawing.oneOf([SQUARES, SQUARES, ROWS, COLUMNS]);
  const [lumaBits, chromaBits] = drawing.oneOf([
    [5, 5],
    [5, 4],
    [4, 6],
    [4, 5],
  ]);
  const matrix = table(`MATRIX${tag}`, drawing.shuffled(MATRICES).slice(0, 2).flat(), 6);
  const studio = drawing.coin();
  const luma = (y: string) =>
    studio ? `(${y} * ${lumaBits === 5 ? 149 : 307} - 120) >> 4` : `widen(${y}, ${lumaBits})`;
  const chroma = ["U", "V"].map(
    (name) =>
      `${name.toLowerCase()} = signed(bits(${name}, ${chromaBits} * cell, ${chromaBits}), ${chromaBits}) * ${1 << (7 - chromaBits)}`,
  );
  const tints = RGB.map(
    ({ value, lane }) =>
      `${value} = (${matrix.name}[6 * SPACE + ${2 * lane}] * u + ${matrix.name}[6 * SPACE + ${2 * lane + 1}] * v + 32) >> 6`,
  );
  return {
    title: "luma and subsampled chroma",
    about:
      `The eye sees detail in brightness more than in hue. Each pixel has a luma, and each ${cells.noun} one signed pair of chromas, ` +
      "U and V. Y0 holds the lumas of the first two cells, and Y1 those of the others. SPACE chooses the colour matrix.",
    fields: [
      [steering("SPACE", 1)],
      [list("Y0", 8 * lumaBits)],
      [list("Y1", 8 * lumaBits)],
      [list("U", 4 * chromaBits)],
      [list("V", 4 * chromaBits)],
    ],
    slice: lumaBits + 2 * chromaBits,
    tables: [matrix],
    perBlock: [],
    perPixel: [
      `cell = ${cells.cell}`,
      `at = ${lumaBits} * (4 * (cell & 1) + ${cells.place})`,
      `luma = ${luma(`pick(cell >> 1, bits(Y0, at, ${lumaBits}), bits(Y1, at, ${lumaBits}))`)}`,
      ...chroma,
      ...tints,
      ...RGB.map(({ name, value }) => `${name} = clamp(luma + ${value})`),
      "alpha = 255",
    ],
    given: loop(
      "cell",
      4,
      declared([...chroma, ...tints]),
      "const tint = i16x8(i16(r), i16(g), i16(b), 511, 0, 0, 0, 0);",
      `const lumas = select<u64>(Y1, Y0, cell >> 1) >> u64(${4 * lumaBits} * (cell & 1));`,
      `const to = out + ${cells.start};`,
      cells.offsets.map(
        (offset, n) =>
          `storeColour(to + ${offset}, i16x8.add(tint, splat(${luma(`bits(lumas, ${lumaBits * n}, ${lumaBits})`)})));`,
      ),
    ),
  };
};

import { times } from "../../machinery/families/drawing.js";
import { loop } from "../../machinery/families/emit.js";
import type { Mechanism } from "../format.js";
import { declared, drawRising, list, table } from "./common.js";
import { COLUMNS, ROWS, SQUARES } from "./pixels.js";

/** A Walsh-Hadamard transform of four points, as in video codecs. */
export const alphaTransform: Mechanism = (drawing, tag) => {
  const cells = drawing.oneOf([SQUARES, SQUARES, ROWS, COLUMNS]);
  const meanBits = drawing.between(5, 6);
  const widths = drawing.shuffled([3, 3, drawing.between(2, 3)]);
  const levels = widths.map((width, n) => {
    const sizes = drawRising(drawing, 1 << (width - 1), drawing.between(2, 6), 130);
    return table(`LEVELS${n}${tag}`, [...sizes.map((size) => -size).reverse(), 0, ...sizes.slice(0, -1)]);
  });
  const recordBits = widths[0] + widths[1] + widths[2];
  const starts = [0, widths[0], widths[0] + widths[1]];
  const perCell = [
    `mean = widen(bits(AB, ${meanBits} * cell, ${meanBits}), ${meanBits})`,
    ...times(
      3,
      (n) => `c${n} = ${levels[n].name}[bits(AC, ${recordBits} * cell + ${starts[n]}, ${widths[n]})]`,
    ),
  ];
  const sign = (odd: number) => (odd & 1 ? "-" : "+");
  return {
    title: "a small transform",
    about:
      `Each ${cells.noun} has a mean alpha and three coefficients of a Walsh-Hadamard transform, each with levels of its own. ` +
      "A pixel adds or subtracts each coefficient, by its place.",
    fields: [[list("AB", 4 * meanBits)], [list("AC", 4 * recordBits)]],
    slice: meanBits + recordBits,
    tables: levels,
    perBlock: [],
    perPixel: [
      `cell = ${cells.cell}`,
      `place = ${cells.place}`,
      ...perCell,
      "s0 = 1 - 2 * (place & 1)",
      "s1 = 1 - (place & 2)",
      "alpha = clamp(mean + s0 * c0 + s1 * c1 + s0 * s1 * c2)",
    ],
    given: loop(
      "cell",
      4,
      declared(perCell),
      `const to = out + ${cells.start};`,
      cells.offsets.map(
        (offset, n) =>
          `store<u8>(to, clamp(mean ${sign(n)} c0 ${sign(n >> 1)} c1 ${sign(n ^ (n >> 1))} c2), ${offset + 3});`,
      ),
    ),
  };
};

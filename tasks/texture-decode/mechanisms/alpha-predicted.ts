import { times } from "../../machinery/families/drawing.js";
import { loop } from "../../machinery/families/emit.js";
import type { Mechanism } from "../format.js";
import { declared, drawRising, list, table } from "./common.js";
import { COLUMNS, ROWS } from "./pixels.js";

/** Differential coding, as in the compression of frame buffers. */
export const alphaPredicted: Mechanism = (drawing, tag) => {
  const cells = drawing.oneOf([ROWS, COLUMNS]);
  const [startBits, rowBits] = [drawing.between(4, 5), drawing.between(1, 2)];
  const drawRow = (row: number) => {
    const sizes = drawRising(drawing, 4, 1 + 2 * row + drawing.between(0, 1), 150);
    return [...sizes, ...sizes.map((size) => -size)];
  };
  const steps = table(`STEPS${tag}`, times(1 << rowBits, drawRow).flat(), 8);
  const bySlope = drawing.coin();
  const guess = (n: number) => (bySlope && n > 0 ? `a${n} + ((a${n} - a${n - 1}) >> 1)` : `a${n}`);
  const chain = [
    `a0 = widen(bits(AB, ${startBits} * cell, ${startBits}), ${startBits})`,
    ...times(
      3,
      (n) => `a${n + 1} = clamp(${guess(n)} + ${steps.name}[8 * AT + bits(AD, 9 * cell + ${3 * n}, 3)])`,
    ),
  ];
  return {
    title: "predicted steps",
    about:
      `Each ${cells.noun} starts from an alpha of its own. Each later pixel is guessed from ${bySlope ? "the last alpha and half the last change" : "the last"}, ` +
      "corrected by one of eight steps, and clamped before the next is guessed.",
    fields: [[list("AB", 4 * startBits)], [{ name: "AT", width: rowBits }], [list("AD", 36)]],
    slice: startBits + rowBits + 9,
    tables: [steps],
    perBlock: [],
    perPixel: [`cell = ${cells.cell}`, ...chain, `alpha = pick(${cells.place}, a0, a1, a2, a3)`],
    given: loop(
      "cell",
      4,
      declared(chain),
      cells.offsets.map((offset, n) => `store<u8>(out + ${cells.start}, a${n}, ${offset + 3});`),
    ),
  };
};

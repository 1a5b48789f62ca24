import { times } from "../../machinery/families/drawing.js";
import { loop } from "../../machinery/families/emit.js";
import type { Mechanism } from "../format.js";
import { asLanes, declared, drawRising, table } from "./common.js";
import { drawIndices } from "./pixels.js";

/** EAC. */
export const alphaScaled: Mechanism = (drawing, tag) => {
  const indices = drawIndices(drawing, tag, "AI", 3);
  const [baseBits, scaleBits, rowBits] = [
    drawing.between(5, 6),
    drawing.between(2, 4),
    drawing.between(2, 4),
  ];
  const drawRow = () => {
    const sizes = drawRising(drawing, 4, drawing.between(1, 3), 80);
    return [...sizes.map((size) => -size), ...sizes.map((size) => size - 1)];
  };
  const steps = table(`MODIFIERS${tag}`, times(1 << rowBits, drawRow).flat(), 8);
  const perBlock = [
    `base = widen(AB, ${baseBits})`,
    `scale = ${scaleBits < 4 ? `${16 >> scaleBits} * ` : ""}AS + 1`,
  ];
  return {
    title: "a base with scaled modifiers",
    about: "Alpha is a base, plus a scale times one of eight modifiers. AT chooses the row of modifiers.",
    fields: [
      [{ name: "AB", width: baseBits }],
      [{ name: "AS", width: scaleBits }],
      [{ name: "AT", width: rowBits }],
      indices.fields,
    ],
    slice: baseBits + scaleBits + rowBits + 3,
    tables: [steps, ...indices.tables],
    perBlock,
    perPixel: [...indices.formulas, `alpha = clamp(base + scale * ${steps.name}[8 * AT + index])`],
    given: [
      declared(perBlock),
      `const alphas = i16x8.add(splat(base), i16x8.mul(splat(scale), v128.load(${steps.name}_LANES + 16 * AT)));`,
      "storeColours(SCRATCH, alphas, alphas);",
      loop("i", 16, declared(indices.formulas), "copyAlpha(out, i, index);"),
    ],
    builtTables: [asLanes(steps, 1)],
  };
};

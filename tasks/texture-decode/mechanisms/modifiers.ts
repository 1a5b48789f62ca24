import { times } from "../../machinery/families/drawing.js";
import { loop } from "../../machinery/families/emit.js";
import type { Mechanism } from "../format.js";
import { asLanes, declared, drawRising, packed, RGB, steering, table } from "./common.js";
import { drawHalvings, drawIndices } from "./pixels.js";

/** ETC1. */
export const modifiers: Mechanism = (drawing, tag) => {
  const indices = drawIndices(drawing, tag, "I", 2);
  const halves = drawHalvings(drawing, tag);
  const order = drawing.shuffled([0, 1, 2, 3]);
  const rows = drawRising(drawing, 8, drawing.between(7, 10), 55).map((large) => {
    const small = Math.floor((large * drawing.between(22, 36)) / 100);
    return order.map((n) => [small, large, -small, -large][n]);
  });
  const steps = table(`MODIFIERS${tag}`, rows.flat(), 4);
  const wraps = drawing.coin();
  const perBlock = RGB.flatMap(({ field: F, value }) => {
    const sum = `(${F} >> 3) + signed(${F} & 7, 3)`;
    return [
      `${value}0 = pick(DIFF, widen(${F} >> 4, 4), widen(${F} >> 3, 5))`,
      `${value}1 = pick(DIFF, widen(${F} & 15, 4), widen(${wraps ? `(${sum}) & 31` : `min(max(${sum}, 0), 31)`}, 5))`,
    ];
  });
  const half = `${halves.name}[16 * FLIP + i]`;
  return {
    title: "base colours with modifiers",
    about:
      "FLIP halves the block in one of two ways. Each half has a base colour and a row of four modifiers, and a pixel adds one of them to " +
      "all three channels. A channel's byte holds two bases of 4 bits or, with DIFF, one of 5 bits and a signed difference.",
    fields: [
      [steering("FLIP", 1), steering("DIFF", 1)],
      drawing.shuffled(RGB).map(({ field }) => ({ name: field, width: 8 })),
      times(2, (n) => ({ name: `T${n}`, width: 3 })),
      indices.fields,
    ],
    slice: 13,
    tables: [steps, halves, ...indices.tables],
    perBlock,
    perPixel: [
      `half = ${half}`,
      ...indices.formulas,
      `modifier = ${steps.name}[4 * pick(half, T0, T1) + index]`,
      ...RGB.map(({ name, value }) => `${name} = clamp(pick(half, ${value}0, ${value}1) + modifier)`),
    ],
    given: [
      declared(perBlock),
      times(2, (n) => [
        `const base${n} = lanes(${packed(RGB, n)});`,
        `const row${n} = ${steps.name}_LANES + 32 * T${n};`,
        `storeColours(SCRATCH + ${16 * n}, i16x8.add(base${n}, v128.load(row${n})), i16x8.add(base${n}, v128.load(row${n}, 16)));`,
      ]),
      loop("i", 16, declared(indices.formulas), `copyColour(out, i, 4 * ${half} + index);`),
    ],
    builtTables: [asLanes(steps, 4)],
  };
};

import { times } from "../../machinery/families/drawing.js";
import { loop } from "../../machinery/families/emit.js";
import type { Mechanism } from "../format.js";
import { declared, table, widened } from "./common.js";
import { drawIndices } from "./pixels.js";

const RUNGS = [
  [0, 7, 1, 2, 3, 4, 5, 6],
  [0, 1, 2, 3, 4, 5, 6, 7],
  [0, 1, 3, 2, 6, 7, 5, 4],
];

/** BC4. */
export const alphaRamp: Mechanism = (drawing, tag) => {
  const indices = drawIndices(drawing, tag, "AI", 3);
  const width = drawing.between(5, 6);
  const ends = times(2, (n) => ({ name: `A${n}`, width }));
  const rungs = drawing.oneOf(RUNGS);
  const rounds = drawing.coin();
  const between = (parts: number, near: string | number, far: string | number) =>
    `div(${near} * a0 + ${far} * a1${rounds ? ` + ${parts >> 1}` : ""}, ${parts})`;
  const entry = (rung: number) => {
    const fifth = rung === 0 ? "0" : rung === 7 ? "255" : between(5, 6 - rung, rung - 1);
    return `pick(falls, ${fifth}, ${between(7, 7 - rung, rung)})`;
  };
  const perBlock = [...widened(ends), "falls = one(A0 > A1)"];
  return {
    title: "a ramp of sevenths or fifths",
    about:
      "Alpha has two endpoints, and their order carries one more bit. If the first is greater, eight values run from one to the " +
      "other. If not, six do, and the other two are 0 and 255.",
    fields: [ends, indices.fields],
    slice: 2 * width + 3,
    tables: [table(`RUNGS${tag}`, rungs), ...indices.tables],
    perBlock,
    perPixel: [
      ...indices.formulas,
      `rung = RUNGS${tag}[index]`,
      `sevenths = ${between(7, "(7 - rung)", "rung")}`,
      "inner = min(max(rung, 1), 6)",
      `fifths = ${between(5, "(6 - inner)", "(inner - 1)")}`,
      "alpha = pick(falls, pick(one(rung == 0) + 2 * one(rung == 7), fifths, 0, 255), sevenths)",
    ],
    given: [
      declared(perBlock),
      rungs.map((rung, n) => `store<u8>(SCRATCH + ${n}, ${entry(rung)});`),
      loop("i", 16, declared(indices.formulas), "copyAlpha(out, i, index);"),
    ],
  };
};

import { times } from "../../machinery/families/drawing.js";
import { type Mode, nameOfFormula, type Part, placesOf } from "../format.js";
import { NOTATION } from "./notation.js";

export type Values = Record<string, number | bigint>;

export function fieldValues(mode: Mode, part: Part, block: bigint): Values {
  const values = part.fields.flat().map((field) => {
    const bits = placesOf(mode, field).map((at, bit) => ((block >> BigInt(at)) & 1n) << BigInt(bit));
    const value = bits.reduce((all, bit) => all | bit);
    return [field.name, field.role === "list" ? value : Number(value)];
  });
  return Object.fromEntries(values);
}

/** For each pixel, the value of every formula of a part. The formulas are the family's own text, never a user's. */
export function evaluate(mode: Mode, part: Part, block: bigint): Values[] {
  const formulas = [...part.perBlock, ...part.perPixel];
  const scope = {
    ...Object.fromEntries(Object.entries(NOTATION).map(([name, { value }]) => [name, value])),
    ...Object.fromEntries(part.tables.map(({ name, values }) => [name, values])),
    ...fieldValues(mode, part, block),
  };
  const body = `const ${formulas.join(", ")}; return { ${formulas.map(nameOfFormula).join(", ")} };`;
  const run = new Function("i", "x", "y", ...Object.keys(scope), body);
  return times(16, (i) => run(i, i & 3, i >> 2, ...Object.values(scope)));
}

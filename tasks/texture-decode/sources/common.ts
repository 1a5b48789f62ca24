import { type Code, constantArray, linesOf } from "../../machinery/families/emit.js";
import { type Field, type Format, type Mode, placesOf, type Table } from "../format.js";
import { type Stretch, stretchesOf } from "../layout.js";

/** Each once, though modes may share one. */
export function tablesOf({ modes }: Format): Table[] {
  const tables = modes.flatMap(({ parts }) => parts.flatMap((part) => part.tables));
  return [...new Map(tables.map((table) => [table.name, table])).values()];
}

export function tablesUsedBy(code: Code, format: Format): Code {
  const words = new Set(linesOf(code).join("\n").match(/\w+/g));
  return tablesOf(format)
    .filter(({ name }) => words.has(name))
    .map(({ name, values, columns }) => constantArray(name, values, columns));
}

export function functionName({ parts }: Mode, mode: number, part: number): string {
  return `mode${mode}${parts.length > 1 ? ["Colour", "Alpha"][part] : ""}`;
}

/** `read` gives the expression of one stretch: a u64 for a list, which is never torn, and else an i32. */
export function declareField(mode: Mode, field: Field, read: (stretch: Stretch) => string): string {
  const stretches = stretchesOf(placesOf(mode, field));
  const terms = stretches.map((stretch) => {
    if (stretches.length === 1) return read(stretch);
    return stretch.bit ? `((${read(stretch)}) << ${stretch.bit})` : `(${read(stretch)})`;
  });
  return `const ${field.name} = ${terms.join(" | ")};`;
}

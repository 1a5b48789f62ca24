import { type Code, constantArray, mentions } from "../../machinery/families/emit.js";
import type { Table } from "../format.js";

interface Notion {
  parameters: string[];
  meaning: string;
  /** In AssemblyScript, unless it is built in. */
  body?: string;
  value: (...values: number[]) => number;
}

export const rescale = (v: number, top: number): number => Math.floor((255 * v + (top >> 1)) / top);

/** The functions that formulas may call. */
const NOTATION: Record<string, Notion> = {
  min: { parameters: ["a", "b"], meaning: "the smaller of a and b", value: Math.min },
  max: { parameters: ["a", "b"], meaning: "the greater of a and b", value: Math.max },
  abs: { parameters: ["v"], meaning: "v without its sign", value: Math.abs },
  same: {
    parameters: ["a", "b"],
    meaning: "1 if a is b, or else 0",
    body: "i32(a == b)",
    value: (a, b) => Number(a === b),
  },
  div: {
    parameters: ["a", "b"],
    meaning: "a / b, rounded down",
    body: "i32(u32(a) / u32(b))",
    value: (a, b) => Math.floor(a / b),
  },
  root: {
    parameters: ["v"],
    meaning: "the square root of v, rounded down",
    body: "i32(sqrt(f64(v))) & 0xffff",
    value: (v) => Math.floor(Math.sqrt(v)),
  },
  clamp: {
    parameters: ["v"],
    meaning: "0 if v is below 0, 255 if it is above 255, or else v",
    body: "min(max(v, 0), 255)",
    value: (v) => Math.min(Math.max(v, 0), 255),
  },
  rescale: {
    parameters: ["v", "top"],
    meaning: "255 × v / top, rounded to the nearest whole number, with a half going up",
    body: "i32(u32(255 * v + (top >> 1)) / u32(top))",
    value: rescale,
  },
  widen: {
    parameters: ["v", "n"],
    meaning: "`(v << (8 - n)) + (v >> (2 * n - 8))`, which repeats the top bits of an n-bit number below it",
    body: "(v << (8 - n)) | (v >> (2 * n - 8))",
    value: (v, n) => (v << (8 - n)) + (v >> (2 * n - 8)),
  },
};

export function notionsUsedBy(code: Code): [string, Notion][] {
  return Object.entries(NOTATION).filter(([name]) => mentions(code, name));
}

/** The tables and functions that some formulas need, in AssemblyScript. */
export function declarationsFor(code: Code, tables: Table[]): Code[] {
  return [
    tables.map(({ name, values }) => constantArray(name, values, 16)),
    ...notionsUsedBy(code).map(
      ([name, { parameters, body }]) =>
        body !== undefined &&
        `@inline function ${name}(${parameters.map((one) => `${one}: i32`).join(", ")}): i32 {\n  return ${body};\n}`,
    ),
  ];
}

export const declared = (formulas: string[]): string[] => formulas.map((formula) => `const ${formula};`);

/** The value of an expression after some formulas. All are the family's own text, never a user's. */
export function evaluate(
  expression: string,
  known: Record<string, number>,
  formulas: string[] = [],
  tables: Table[] = [],
): number {
  const scope = {
    ...Object.fromEntries(Object.entries(NOTATION).map(([name, { value }]) => [name, value])),
    ...Object.fromEntries(tables.map(({ name, values }) => [name, values])),
    ...known,
  };
  const body = `${declared(formulas).join("")} return ${expression};`;
  return new Function(...Object.keys(scope), body)(...Object.values(scope));
}

// A formula is an expression in a format's fields that means the same in the spec, in AssemblyScript and here.

import { type Field, fieldsIn, type Range } from "./isa.js";

interface NamedFunction {
  spec: string;
  of(first: number, second: number): number;
  /** For the oracle. */
  literal: string;
  /** For the given. */
  quick: string;
}

const rotated = (value: number, by: number): number => ((value >>> by) | (value << (32 - by))) >>> 0;

export const FUNCTIONS: Record<string, NamedFunction> = {
  rotated: {
    spec: "`rotated(v, n)` is v as 32 bits, rotated right by n, and unsigned.",
    of: rotated,
    literal: `function rotated(value: i32, by: i32): i64 {
  const wide = i64(value);
  return ((wide >> by) | (wide << (32 - by))) & 0xffffffff;
}`,
    quick: `@inline function rotated(value: u32, by: u32): u32 {
  return rotr<u32>(value, by);
}`,
  },
  bitmask: {
    spec:
      "`bitmask(s, r)` is 32 unsigned bits, filled with copies of an element. The element has 32 bits if s < 32, 16 if " +
      "s < 48, 8 if s < 56, 4 if s < 60, and else 2. Its lowest (s mod its size) + 1 bits are ones. The whole is then " +
      "rotated right by r.",
    of(code, by) {
      const size = [32, 16, 8, 4].find((bits) => code < 64 - bits) ?? 2;
      const element = "1".repeat((code % size) + 1).padStart(size, "0");
      return rotated(Number.parseInt(element.repeat(32 / size), 2), by);
    },
    literal: `function bitmask(code: i32, by: i32): i64 {
  const size = code < 32 ? 32 : code < 48 ? 16 : code < 56 ? 8 : code < 60 ? 4 : 2;
  const element = (i64(2) << (code % size)) - 1;
  let whole: i64 = 0;
  for (let at = 0; at < 32; at += size) whole |= element << at;
  return ((whole >> by) | (whole << (32 - by))) & 0xffffffff;
}`,
    quick: `// A 1 at the start of each element, by the code's leading ones. One multiplication then makes the copies.
const ELEMENT_STARTS = memory.data<u32>([1, 0x00010001, 0x01010101, 0x11111111, 0x55555555]);
@inline function bitmask(code: u32, by: u32): u32 {
  const halvings = clz<u32>(~(code << 26));
  const element = (u32(2) << (code & (u32(31) >> halvings))) - 1;
  return rotr<u32>(element * load<u32>(halvings << 2, ELEMENT_STARTS), by);
}`,
  },
  spread: {
    spec: "`spread(v, n)` is v times 1, 0x10001, 0x1000100 or 0x1010101, for n from 0 to 3.",
    of: (value, pattern) => value * [1, 0x10001, 0x1000100, 0x1010101][pattern],
    literal: `function spread(value: i32, pattern: i32): i64 {
  return i64(value) * (pattern == 0 ? 1 : pattern == 1 ? 0x10001 : pattern == 2 ? 0x1000100 : 0x1010101);
}`,
    quick: `const SPREADS = memory.data<u32>([1, 0x10001, 0x1000100, 0x1010101]);
@inline function spread(value: u32, pattern: u32): u32 {
  return value * load<u32>(pattern << 2, SPREADS);
}`,
  },
};

/** Formulas are written in this folder and in the members', and never come from a user. */
export function compiled(formula: string, fields: readonly Field[]): (...values: number[]) => number {
  const names = fields.map(({ name }) => name).join();
  const withFunctions = new Function(...Object.keys(FUNCTIONS), `return (${names}) => ${formula};`);
  return withFunctions(...Object.values(FUNCTIONS).map(({ of }) => of));
}

function rangeOfField({ places, signed }: Field): Range {
  const least = signed ? -(1 << (places.length - 1)) : 0;
  return { least, most: least + (1 << places.length) - 1 };
}

export function valueIn(word: number, field: Field): number {
  const bits = field.places.reduce((high, place) => 2 * high + ((word >> place) & 1), 0);
  return bits > rangeOfField(field).most ? bits - (1 << field.places.length) : bits;
}

/** Over all values of the formula's fields. */
export function rangeOf(formula: string, allFields: readonly Field[]): Range {
  const fields = fieldsIn(formula, allFields);
  if (fields[0]?.name === formula) return rangeOfField(fields[0]);
  const evaluate = compiled(formula, fields);
  const range = { least: Infinity, most: -Infinity };
  const values: number[] = [];
  const visit = (depth: number): void => {
    if (depth === fields.length) {
      const value = evaluate(...values);
      range.least = Math.min(range.least, value);
      range.most = Math.max(range.most, value);
      return;
    }
    const { least, most } = rangeOfField(fields[depth]);
    for (values[depth] = least; values[depth] <= most; values[depth]++) visit(depth + 1);
  };
  visit(0);
  return range;
}

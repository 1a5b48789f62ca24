// Expressions of the given, on the eight pixels of a row in 16-bit lanes.

import { times } from "../../machinery/families/drawing.js";
import { rescale } from "./notation.js";

/** An expression, or a number for every lane. */
type Operand = string | number;

/**
 * Marks a vector that the given loads once for all rows. It comes from the data, since the compiler would make a
 * literal again at each use. One value stands for all lanes.
 */
function constant(type: "u8" | "i16" | "i32" | "f32", values: readonly number[]): string {
  return new Set(values).size === 1
    ? `«v128.load${type.slice(1)}_splat(memory.data<${type}>([${values[0]}]))»`
    : `«v128.load(memory.data<${type}>([${values.join(", ")}], 16))»`;
}

export const CONSTANT = /«([^»]+)»/g;

export const lanesOf = (values: readonly number[]): string =>
  constant(
    "i16",
    values.map((value) => (value << 16) >> 16),
  );
export const bytesOfVector = (values: readonly number[]): string =>
  constant(
    "u8",
    times(16, (n) => (values[n] ?? 0) & 255),
  );
export const words = (value: number): string => constant("i32", [value]);
export const floats = (value: number): string => constant("f32", [value]);

export const vector = (operand: Operand): string =>
  typeof operand === "number" ? lanesOf([operand]) : operand;

const binary = (name: string, neutral?: number) => (a: Operand, b: Operand) =>
  b === neutral ? vector(a) : `${name}(${vector(a)}, ${vector(b)})`;
const shift = (name: string) => (a: string, count: number) => (count === 0 ? a : `${name}(${a}, ${count})`);

export const add = binary("i16x8.add", 0);
export const sub = binary("i16x8.sub", 0);
export const subToZero = binary("i16x8.sub_sat_u", 0);
export const mul = binary("i16x8.mul", 1);
export const mulRounded = binary("i16x8.q15mulr_sat_s");
export const least = binary("i16x8.min_s");
export const greatest = binary("i16x8.max_s");
export const average = binary("i16x8.avgr_u");
export const equal = binary("i16x8.eq");
export const and = binary("v128.and");
export const or = binary("v128.or");
export const shl = shift("i16x8.shl");
export const shr = shift("i16x8.shr_u");
export const sar = shift("i16x8.shr_s");

/** One of up to 16 bytes, for each lane. */
export const picked = (values: readonly number[], index: string): string =>
  `i8x16.swizzle(${bytesOfVector(values)}, ${values[0] === 0 ? index : or(index, 0x8000)})`;

export const widened = (v: string, width: number): string =>
  width === 8 ? v : shr(mul(v, (1 << width) + 1), 2 * width - 8);

/** Rounds two halves of floats to the nearest, by adding 2^23. */
export const rounded = (half: (side: "low" | "high") => string): string =>
  `roundFloats(${half("low")}, ${half("high")}, ${floats(2 ** 23)})`;

/** `rescale(v, top)` by a multiplication, an addition and a shift, in 32-bit lanes if 16 bits are too few. */
export function rescaled(v: string, top: number): string {
  for (let count = 0; count <= 24; count++) {
    const unit = 2 ** count;
    for (const factor of [Math.floor((255 * unit) / top), Math.ceil((255 * unit) / top)]) {
      let [from, to] = [0, unit - 1];
      for (let value = top; value > 0 && from <= to; value--) {
        const missing = rescale(value, top) * unit - value * factor;
        [from, to] = [Math.max(from, missing), Math.min(to, missing + unit - 1)];
      }
      if (from > to) continue;
      return count <= 8
        ? shr(add(mul(v, factor), from), count)
        : `scaleWide(${v}, ${words(factor)}, ${words(from)}, ${count})`;
    }
  }
  throw new Error(`No multiplication in 32 bits rescales from ${top}.`);
}

export const factorPair = (first: number, second: number): string =>
  lanesOf(times(8, (lane) => (lane & 1 ? second : first)));

/** Statements that use each lane of a vector as a number. */
export function forEachLane(v: string, use: (value: string, lane: number) => string): string[] {
  return times(4, (n) => [
    `const pair${n} = i32x4.extract_lane(${v}, ${n});`,
    use(`pair${n} & 0xffff`, 2 * n),
    use(`pair${n} >>> 16`, 2 * n + 1),
  ]).flat();
}

function helper(head: string, ...body: string[]): [string, string] {
  return [head.slice(0, head.indexOf("(")), `@inline function ${head} {\n  ${body.join("\n  ")}\n}`];
}

export const LANE_HELPERS: Record<string, string> = Object.fromEntries([
  helper("lowPairs(a: v128, b: v128): v128", "return v128.shuffle<u16>(a, b, 0, 8, 1, 9, 2, 10, 3, 11);"),
  helper("highPairs(a: v128, b: v128): v128", "return v128.shuffle<u16>(a, b, 4, 12, 5, 13, 6, 14, 7, 15);"),
  helper("lowFloats(v: v128): v128", "return f32x4.convert_i32x4_s(i32x4.extend_low_i16x8_u(v));"),
  helper("highFloats(v: v128): v128", "return f32x4.convert_i32x4_s(i32x4.extend_high_i16x8_u(v));"),
  helper(
    "roundFloats(low: v128, high: v128, magic: v128): v128",
    "return v128.shuffle<u16>(f32x4.add(low, magic), f32x4.add(high, magic), 0, 2, 4, 6, 8, 10, 12, 14);",
  ),
  helper(
    "descale(low: v128, high: v128, bias: v128, count: i32): v128",
    "return i16x8.narrow_i32x4_s(i32x4.shr_s(i32x4.add(low, bias), count), i32x4.shr_s(i32x4.add(high, bias), count));",
  ),
  helper(
    "scaleWide(v: v128, factor: v128, bias: v128, count: i32): v128",
    "const low = i32x4.add(i32x4.mul(i32x4.extend_low_i16x8_u(v), factor), bias);",
    "const high = i32x4.add(i32x4.mul(i32x4.extend_high_i16x8_u(v), factor), bias);",
    "return i16x8.narrow_i32x4_s(i32x4.shr_u(low, count), i32x4.shr_u(high, count));",
  ),
  helper(
    "sumsOfFour(v: v128): v128",
    "const twos = i16x8.add(v, i64x2.shl(v, 16));",
    "return i16x8.add(twos, i64x2.shl(twos, 32));",
  ),
  // An index is below 256, so replacing its low byte leaves the entry alone in the lane.
  helper(
    "onCurve(v: v128): v128",
    ...forEachLane("v", (index, lane) => `v = v128.load8_lane(${index}, v, ${2 * lane}, CURVE);`),
    "return v;",
  ),
  helper(
    "storePixels(out: usize, first: v128, second: v128, third: v128, fourth: v128): void",
    "const a = i8x16.narrow_i16x8_u(first, second);",
    "const b = i8x16.narrow_i16x8_u(third, fourth);",
    "v128.store(out, i8x16.shuffle(a, b, 0, 8, 16, 24, 1, 9, 17, 25, 2, 10, 18, 26, 3, 11, 19, 27));",
    "v128.store(out, i8x16.shuffle(a, b, 4, 12, 20, 28, 5, 13, 21, 29, 6, 14, 22, 30, 7, 15, 23, 31), 16);",
  ),
]);

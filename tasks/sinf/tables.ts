import { bitsOfFloat } from "../../verifiers/numbers/float-bits.js";
import { type Regions, tableCode } from "../machinery/generated.js";
import {
  type Fixed,
  FRACTION_BITS,
  literal,
  ONE,
  over,
  PI,
  ratio,
  sin,
  taylorTerms,
  times,
  toDouble,
} from "../machinery/rounding/fixed-point.js";
import { readHardCases } from "../machinery/rounding/hard-cases.js";
import { tune } from "./tune.js";

const STEPS_PER_TURN = 256;
const STEP: Fixed = (2n * PI) / BigInt(STEPS_PER_TURN);
const STEPS_PER_RADIAN = over(ONE, STEP);
const ROUNDER = 1.5 * 2 ** 52;
const NEAR = 2 ** 22;
/** The biased exponent of the first x that is NEAR steps from zero. */
const FIRST_FAR_EXPONENT = 127 + 16;
/** A product with a 24-bit significand is exact in a double. */
const EXACT_BITS = 29;

/** `a` rounded down to a multiple of 2^exponent. */
function truncate(a: Fixed, exponent: number): Fixed {
  const shift = FRACTION_BITS + BigInt(exponent);
  return (a >> shift) << shift;
}

// 128/pi is below 2^6. Rounding down leaves the low part positive, which keeps the sign of -0.
const STEPS_HIGH = truncate(STEPS_PER_RADIAN, 6 - EXACT_BITS);
const [stepsHigh, stepsLow] = [STEPS_HIGH, STEPS_PER_RADIAN - STEPS_HIGH].map(toDouble);

/** 128/pi in three parts, less the bits that add whole turns to every f32 with this biased exponent. */
function farSteps(exponent: number): number[] {
  if (exponent === 255) return [0, 0, 0];
  // Such an f32 is a multiple of 2^(exponent - 150).
  const top = Math.log2(STEPS_PER_TURN) - (exponent - 150);
  const [turns, high, middle] = [0, 1, 2].map((n) => truncate(STEPS_PER_RADIAN, top - n * EXACT_BITS));
  return [high - turns, middle - high, STEPS_PER_RADIAN - middle].map(toDouble);
}

/**
 * cos r (from the Taylor term 0) or sin r / r (from term 1) as leading * (y^2 + linear * y + constant), where
 * r is in steps and y = r^2. Chebyshev's economisation on [0, Y] replaces y^3 by
 * 3Y/2 y^2 - 9Y^2/16 y + Y^3/32, for an error under 2^-52.
 */
function quadratic(firstTerm: 0 | 1): { leading: Fixed; linear: number; constant: number } {
  const terms = taylorTerms(STEP);
  const [c0, c1, c2, c3] = [1n, -1n, 1n, -1n].map((sign, i) => sign * terms[firstTerm + 2 * i]);
  // The choice of k ignores x * STEPS_LOW, so r can pass half a step by that much.
  const reach = ratio(1, 2) + over(STEPS_PER_RADIAN - STEPS_HIGH, STEPS_HIGH) * BigInt(NEAR);
  const y1 = times(reach, reach);
  const y2 = times(y1, y1);
  const leading = c2 + (3n * times(c3, y1)) / 2n;
  return {
    leading,
    linear: toDouble(over(c1 - (9n * times(c3, y2)) / 16n, leading)),
    constant: toDouble(over(c0 + times(c3, times(y1, y2)) / 32n, leading)),
  };
}

/** The sine of k steps, and exactly zero where it should be. */
function sinOfSteps(k: number): Fixed {
  return k % (STEPS_PER_TURN / 2) === 0 ? 0n : sin(STEP * BigInt(k));
}

/** The given's reduction, rounding for rounding. */
function reduce(x: number): { k: number; r: number } {
  const nearest = (steps: number): number => steps + ROUNDER - ROUNDER;
  const k = nearest(x * stepsHigh);
  if (k >= -NEAR && k < NEAR) return { k, r: x * stepsHigh - k + x * stepsLow };
  const exponent = (bitsOfFloat(x) >>> 23) & 255;
  const [high, middle, low] = farSteps(exponent).map((part) => x * part);
  const farK = nearest(high + middle);
  return { k: farK, r: high - farK + middle + low };
}

function givenCode(): string {
  const cosine = quadratic(0);
  const sine = quadratic(1);
  const exact = Array.from({ length: STEPS_PER_TURN }, (_, k) => [
    times(sinOfSteps(k), cosine.leading),
    times(sinOfSteps(k + STEPS_PER_TURN / 4), sine.leading),
  ]);

  function evaluate(table: Float64Array, x: number): number {
    const { k, r } = reduce(x);
    const square = r * r;
    const cosR = (square + cosine.linear) * square + cosine.constant;
    const sinR = ((square + sine.linear) * square + sine.constant) * r;
    const entry = 2 * (k & (STEPS_PER_TURN - 1));
    return table[entry] * cosR + table[entry + 1] * sinR;
  }
  const tuned = tune(exact.flat().map(toDouble), evaluate, readHardCases("sinf"));
  const far = Array.from({ length: 256 - FIRST_FAR_EXPONENT }, (_, i) => farSteps(FIRST_FAR_EXPONENT + i));

  return [
    "// 128/pi, the steps in a radian: its first 29 bits, and the rest.",
    `const STEPS_HIGH: f64 = ${stepsHigh};`,
    `const STEPS_LOW: f64 = ${stepsLow};`,
    "// Taylor's series for an angle in steps, adjusted to take in most of the next term.",
    `const COS_1: f64 = ${cosine.linear};`,
    `const COS_0: f64 = ${cosine.constant};`,
    `const SIN_1: f64 = ${sine.linear};`,
    `const SIN_0: f64 = ${sine.constant};`,
    "// For each k: sin k times the leading coefficient of cos r, then cos k times that of sin r.",
    "// The first is a negative zero, so that sin -0 is -0.",
    tableCode("SIN_COS", "f64", ["-0.0", ...tuned.slice(1).map(literal)]),
    "// For each exponent: the first 29 bits of 128/pi that count, the next 29, and the rest.",
    `const FIRST_FAR_EXPONENT: u32 = ${FIRST_FAR_EXPONENT};`,
    tableCode("FAR_STEPS", "f64", far.flat().map(literal)),
  ].join("\n");
}

export function generate(): Regions {
  const digits = Array.from({ length: 9 }, (_, i) => {
    const digit = (over(ONE, PI) >> (FRACTION_BITS - 24n * BigInt(i + 1))) & 0xffffffn;
    return `0x${digit.toString(16).padStart(6, "0")}`;
  });
  return {
    "v1/given.ts": givenCode(),
    "v1/plain.ts": tableCode("INVERSE_PI", "i32", digits),
    "v1/plain.rs": `static INVERSE_PI: [i32; 9] = [\n    ${digits.join(", ")},\n];`,
    "v1/plain.c": `static const int INVERSE_PI[] = {\n  ${digits.join(", ")},\n};`,
  };
}

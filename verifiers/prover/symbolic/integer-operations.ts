import { choose } from "./cases.js";
import { type Bit, FALSE, not } from "./diagrams.js";
import type { Logic } from "./logic.js";
import type { Word } from "./words.js";
import * as w from "./words.js";

type Binary<Result> = (d: Logic, a: Word, b: Word) => Result;

/** The count is taken modulo the width, and need not be as wide as the value. */
function shifting(bitAt: (a: Word, index: number, count: number) => Bit): Binary<Word> {
  return (d, a, count) =>
    choose(d, count.slice(0, Math.log2(a.length)), ({ value }) => a.map((_, i) => bitAt(a, i, value)));
}

function bySign<Result>(
  name: string,
  make: (signed: boolean) => Binary<Result>,
): Record<string, Binary<Result>> {
  return { [`${name}_s`]: make(true), [`${name}_u`]: make(false) };
}

/** Computes in two more bits, where neither a sum nor a difference overflows. */
function saturating(operation: Binary<Word>): (signed: boolean) => Binary<Word> {
  return (signed) => (d, a, b) => {
    const wide = (word: Word) => w.resize(word, word.length + 2, signed);
    return w.saturate(d, operation(d, wide(a), wide(b)), a.length, signed);
  };
}

// These are keyed by an opcode's name without its type, and serve scalars and lanes alike.

export const COMPARISONS: Partial<Record<string, Binary<Bit>>> = {
  eq: w.equal,
  ne: (d, a, b) => not(w.equal(d, a, b)),
  ...bySign("lt", (signed) => (d, a, b) => w.less(d, a, b, signed)),
  ...bySign("gt", (signed) => (d, a, b) => w.less(d, b, a, signed)),
  ...bySign("le", (signed) => (d, a, b) => not(w.less(d, b, a, signed))),
  ...bySign("ge", (signed) => (d, a, b) => not(w.less(d, a, b, signed))),
};

export const SHIFTS: Partial<Record<string, Binary<Word>>> = {
  shl: shifting((a, i, count) => (i < count ? FALSE : a[i - count])),
  shr_u: shifting((a, i, count) => (i + count < a.length ? a[i + count] : FALSE)),
  shr_s: shifting((a, i, count) => a[Math.min(i + count, a.length - 1)]),
  rotl: shifting((a, i, count) => a[(i + a.length - count) % a.length]),
  rotr: shifting((a, i, count) => a[(i + count) % a.length]),
};

/** The result is as wide as the operands, of which the unary ones ignore the second. */
export const ARITHMETIC: Partial<Record<string, Binary<Word>>> = {
  not: (_, a) => w.invert(a),
  neg: (d, a) => w.subtract(d, w.constant(0, a.length), a),
  abs: w.absolute,
  clz: (d, a) => w.trailingZeros(d, a.toReversed()),
  ctz: w.trailingZeros,
  popcnt: w.countOnes,
  extend8_s: (_, a) => w.resize(a.slice(0, 8), a.length, true),
  extend16_s: (_, a) => w.resize(a.slice(0, 16), a.length, true),
  extend32_s: (_, a) => w.resize(a.slice(0, 32), a.length, true),
  and: w.and,
  andnot: (d, a, b) => w.and(d, a, w.invert(b)),
  or: w.or,
  xor: w.xor,
  add: w.add,
  sub: w.subtract,
  mul: w.multiply,
  ...bySign("div", (signed) => (d, a, b) => w.divide(d, a, b, signed).quotient),
  ...bySign("rem", (signed) => (d, a, b) => w.divide(d, a, b, signed).remainder),
  ...bySign("min", (signed) => (d, a, b) => w.select(d, w.less(d, a, b, signed), a, b)),
  ...bySign("max", (signed) => (d, a, b) => w.select(d, w.less(d, a, b, signed), b, a)),
  ...bySign("add_sat", saturating(w.add)),
  ...bySign("sub_sat", saturating(w.subtract)),
  avgr_u: (d, a, b) => w.add(d, [...a, FALSE], [...b, FALSE], not(FALSE)).slice(1),
  q15mulr_sat_s: (d, a, b) => {
    const product = w.multiply(d, w.resize(a, 32, true), w.resize(b, 32, true));
    return w.saturate(d, w.add(d, product, w.constant(0x4000, 32)).slice(15), 16, true);
  },
};

/** The inputs on which the division or remainder `verb` traps. */
export function divisionTraps(d: Logic, verb: string, a: Word, b: Word): Bit {
  const byZero = not(w.any(d, b));
  if (verb !== "div_s") return byZero;
  const lowest = w.constant(1n << BigInt(a.length - 1), a.length);
  return d.or(byZero, d.and(w.all(d, b), w.equal(d, a, lowest)));
}

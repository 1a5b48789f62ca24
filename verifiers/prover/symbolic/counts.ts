import { type Bit, FALSE, type Numeric, TRUE } from "./diagrams.js";
import type { LazyDiagrams } from "./lazy-diagrams.js";
import { numericOf } from "./numerics.js";
import { byOption, isMovedTogether, optionsOf } from "./options.js";
import { fixed, minus, plus, reachOf, type Sum, sumOf, withFactors, worked } from "./sums.js";
import { any, concat, isConstant, numberOf, resize, signOf, type Word } from "./words.js";

// Offsets and lengths are counts: words that are kept as sums of numbers, where an adder would make dozens of diagrams.
// Invariant: on its path, a count is its word's value in two's complement. It is so small that nothing here overflows.

const COUNT_BITS = 24;
/** How wide a word may be, beside its sign, to join a count. One that is narrower starts one when it is added. */
const BITS_TO_JOIN = 8;
const BITS_TO_START = 5;
/** A sum with more different factors is a number that is built digit by digit. It has too many values. */
const MAX_FACTORS = 4;

const isSmall = (d: LazyDiagrams, sum: Sum) =>
  new Set([...sum.terms.values()].map(Math.abs)).size <= MAX_FACTORS && reachOf(d, sum) < 2 ** COUNT_BITS;

const TESTS: Partial<Record<string, (a: number, b: number) => boolean>> = {
  eqz: (a) => a === 0,
  eq: (a, b) => a === b,
  ne: (a, b) => a !== b,
  lt_s: (a, b) => a < b,
  gt_s: (a, b) => a > b,
  le_s: (a, b) => a <= b,
  ge_s: (a, b) => a >= b,
  lt_u: (a, b) => a >>> 0 < b >>> 0,
  gt_u: (a, b) => a >>> 0 > b >>> 0,
  le_u: (a, b) => a >>> 0 <= b >>> 0,
  ge_u: (a, b) => a >>> 0 >= b >>> 0,
};

/** A scalar operation's result on the inputs `within`, if it is a count or a test of counts. */
export function onCounts(d: LazyDiagrams, verb: string, operands: readonly Word[], within: Bit): Word | null {
  if (operands.every(isConstant)) return null;
  const [word] = operands;
  const counting = (sum?: Sum) => (sum && isSmall(d, sum) ? d.counting(sum, word.length) : null);
  if (verb === "popcnt") {
    const ones = (bits: Word) => onesOf(d, bits);
    return counting(sumOf(d, isMovedTogether(d, word) ? byOption(d, word, ones) : ones(word)));
  }
  // What else is made of the bytes at one searched offset is worked out once for all places, and may well be output.
  if (isMovedTogether(d, concat(operands))) return null;
  if (verb === "ctz") return counting(sumOf(d, firstSet(d, word)));
  if (verb === "clz") return counting(sumOf(d, firstSet(d, word.toReversed())));

  const hasCount = operands.some((each) => d.countOf(each));
  const startsOne = () =>
    verb === "add" &&
    !operands.some(isConstant) &&
    operands.some((each) => fits(d, each, BITS_TO_START, within));
  if (!hasCount && !startsOne()) return null;
  const test = TESTS[verb];
  const mayJoin = test || verb === "add" || verb === "sub";
  const known = operands.map((each) => knownCountOf(d, each));
  if (!operands.every((each, i) => known[i] || (mayJoin && fits(d, each, BITS_TO_JOIN, within)))) return null;
  const [a, b = fixed(0)] = operands.map((each, i) => known[i] ?? joined(d, each, within));
  if (!test) return counting(arithmetic(d, verb, [a, b], word.length, within));
  const [first, second] = [a, b].map((sum) => worked(d, Object.assign(sum, { isTested: true }), within));
  const passes = d.combineLeaves(first, second, (x, y) => (test(x, y) ? TRUE : FALSE));
  return resize([passes], 32);
}

function arithmetic(
  d: LazyDiagrams,
  verb: string,
  [a, b]: Sum[],
  width: number,
  within: Bit,
): Sum | undefined {
  const isFixed = b.terms.size === 0;
  const shift = 2 ** (b.constant & (width - 1));
  const each = (result: (value: number) => number) =>
    sumOf(
      d,
      d.mapLeaves(worked(d, a, within), (value) => d.leaf(result(value))),
    );
  switch (verb) {
    case "add":
    case "sub":
      return plus(tightened(d, a, within), tightened(d, b, within), verb === "add" ? 1 : -1);
    case "mul":
      if (isFixed) return plus(fixed(0), a, b.constant);
      return a.terms.size === 0 ? plus(fixed(0), b, a.constant) : undefined;
    case "shl":
      return isFixed && shift < 2 ** COUNT_BITS ? plus(fixed(0), a, shift) : undefined;
    case "or": {
      const [first, second] = [a, b].map((sum) => tightened(d, sum, within));
      return liesBelow(first, second) || liesBelow(second, first) ? plus(first, second) : undefined;
    }
    case "and":
      return isFixed ? each((value) => value & b.constant) : undefined;
    case "shr_u":
      return isFixed && a.least >= 0 ? each((value) => Math.floor(value / shift)) : undefined;
    default:
      return undefined;
  }
}

/** Whether all of the bits that `low` can have lie below all of those of `high`. */
function liesBelow(low: Sum, high: Sum): boolean {
  const past = 2 ** (32 - Math.clz32(low.most));
  return low.least >= 0 && [high.constant, ...high.terms.values()].every((factor) => factor % past === 0);
}

function tightened(d: LazyDiagrams, sum: Sum, within: Bit): Sum {
  if (!sum.isTested || sum.terms.size === 0) return sum;
  const { least, most } = sumOf(d, worked(d, sum, within));
  return { ...sum, least: Math.max(least, sum.least), most: Math.min(most, sum.most) };
}

/**
 * As `LazyDiagrams.either`, but a count stays one, and keeps the terms that both words share. Each word comes with
 * inputs that include all those on which it is chosen.
 */
export function eitherOf(d: LazyDiagrams, condition: Bit, ...given: [Word, Bit][]): Word {
  if (condition <= TRUE) return given[condition === TRUE ? 0 : 1][0];
  if (given.some(([word]) => word.length <= 64 && d.isGathered(word)))
    return d.branching(condition, given[0][0], given[1][0]);
  const sides = given.map(([word, within]): [Word, Bit] => [d.whole(word), within]);
  const [[a, forA], [b, forB]] = sides;
  const canJoin = ([word, within]: [Word, Bit]) =>
    knownCountOf(d, word) || fits(d, word, BITS_TO_JOIN, within);
  if (!(d.countOf(a) || d.countOf(b)) || !sides.every(canJoin)) return d.either(condition, a, b);
  const [first, second] = sides.map(([word, within]) => knownCountOf(d, word) ?? joined(d, word, within));
  const shared = withFactors(first, (factor, term) =>
    term && second.terms.get(term) === factor ? factor : 0,
  );
  const own = d.ite(condition, worked(d, minus(first, shared), forA), worked(d, minus(second, shared), forB));
  const { terms, constant } = plus(shared, sumOf(d, own));
  const sum = {
    terms,
    constant,
    least: Math.min(first.least, second.least),
    most: Math.max(first.most, second.most),
  };
  return isSmall(d, sum) ? d.counting(sum, a.length) : d.either(condition, a, b);
}

/** As `numericOf`, but it never asks for the bits of a count, or for those of bytes that were moved together. */
export function numberIn(d: LazyDiagrams, word: Word, within: Bit): Numeric {
  const count = d.countOf(word);
  return count ? worked(d, count, within) : byOption(d, word, (option) => numericOf(d, option));
}

function knownCountOf(d: LazyDiagrams, word: Word): Sum | undefined {
  if (word.length > 64) return undefined;
  if (!isConstant(word)) return d.countOf(word);
  const sign = signOf(word);
  if (word.slice(COUNT_BITS).some((bit) => bit !== sign)) return undefined;
  return fixed((numberOf(word.slice(0, COUNT_BITS)) as number) - sign * 2 ** COUNT_BITS);
}

/** Whether a word's bits from `width` on are all alike on `within`. */
function fits(d: LazyDiagrams, word: Word, width: number, within: Bit): boolean {
  const differs = (option: Word, i: number) => d.xor(option[i], signOf(option));
  const high = [...word.keys()].slice(width);
  if (!optionsOf(d, word)) return !high.some((i) => d.intersects(within, differs(word, i)));
  const overflows = (option: Word) =>
    any(
      d,
      high.map((i) => differs(option, i)),
    );
  return !d.intersects(within, byOption(d, word, overflows));
}

/** Of a word that fits. What a table holds for the inputs that earlier tests have ruled out is left out. */
function joined(d: LazyDiagrams, word: Word, within: Bit): Sum {
  const signed = (option: Word) =>
    d.sum(
      numericOf(d, option.slice(0, BITS_TO_JOIN)),
      d.ite(signOf(option), d.leaf(-(2 ** BITS_TO_JOIN)), d.leaf(0)),
    );
  return sumOf(d, d.restrict(byOption(d, word, signed), within));
}

function firstSet(d: LazyDiagrams, bits: Word): Numeric {
  const end = [...bits, TRUE].indexOf(TRUE);
  return bits.slice(0, end).reduceRight((later, bit, i) => d.ite(bit, d.leaf(i), later), d.leaf(end));
}

function onesOf(d: LazyDiagrams, bits: Word): Numeric {
  if (bits.length === 1) return d.ite(bits[0], d.leaf(1), d.leaf(0));
  return d.sum(onesOf(d, bits.slice(0, bits.length >> 1)), onesOf(d, bits.slice(bits.length >> 1)));
}

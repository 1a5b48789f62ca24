import { type Assignment, type Bit, type Diagrams, FALSE, not, TRUE } from "./diagrams.js";
import type { Logic } from "./logic.js";

/** A value as a function of the input: its bits, the lowest first. Operands of one operation are equally wide. */
export type Word = readonly Bit[];

export function times<T>(count: number, make: (index: number) => T): T[] {
  const made: T[] = [];
  for (let index = 0; index < count; index++) made.push(make(index));
  return made;
}

/** In two's complement. A number is taken as a 32-bit signed integer. */
export function constant(value: number | bigint, width: number): Word {
  if (typeof value === "number") return times(width, (i) => (value >> Math.min(i, 31)) & 1);
  return times(width, (i) => Number((value >> BigInt(i)) & 1n));
}

export const isConstant = (a: Word): boolean => a.every((bit) => bit <= TRUE);

/** The unsigned value of a word of at most 32 bits, or null if it depends on the input. */
export function numberOf(a: Word): number | null {
  let value = 0;
  for (let i = 0; i < a.length; i++) {
    if (a[i] > TRUE) return null;
    value |= a[i] << i;
  }
  return value >>> 0;
}

/** The unsigned value of a word of at most 32 bits on one input. */
export function valueOn(d: Diagrams, a: Word, input: Assignment): number {
  return a.reduce((value, bit, i) => (d.holds(bit, input) ? value + 2 ** i : value), 0);
}

export const signOf = (a: Word): Bit => a[a.length - 1];
export const invert = (a: Word): Word => a.map(not);
export const concat = (parts: readonly Word[]): Word => ([] as Bit[]).concat(...parts);
export const split = (a: Word, width: number): Word[] =>
  times(a.length / width, (i) => a.slice(i * width, (i + 1) * width));

/** Extends or truncates. */
export function resize(a: Word, width: number, signed = false): Word {
  const fill = signed ? signOf(a) : FALSE;
  return times(width, (i) => (i < a.length ? a[i] : fill));
}

export const and = (d: Logic, a: Word, b: Word): Word => a.map((bit, i) => d.and(bit, b[i]));
export const or = (d: Logic, a: Word, b: Word): Word => a.map((bit, i) => d.or(bit, b[i]));
export const xor = (d: Logic, a: Word, b: Word): Word => a.map((bit, i) => d.xor(bit, b[i]));
export const select = (d: Logic, condition: Bit, a: Word, b: Word): Word =>
  a.map((bit, i) => d.ite(condition, bit, b[i]));

/** Halving keeps the operands small whichever way the variables are ordered. */
export function any(d: Logic, bits: readonly Bit[], start = 0, end = bits.length): Bit {
  if (end - start <= 1) return end > start ? bits[start] : FALSE;
  const middle = (start + end) >> 1;
  return d.or(any(d, bits, start, middle), any(d, bits, middle, end));
}

export const all = (d: Logic, bits: readonly Bit[]): Bit => not(any(d, invert(bits)));
export const equal = (d: Logic, a: Word, b: Word): Bit => not(any(d, xor(d, a, b)));

export function less(d: Logic, a: Word, b: Word, signed: boolean): Bit {
  let result = FALSE;
  for (let i = 0; i < a.length; i++) {
    result = d.ite(d.xor(a[i], b[i]), signed && i === a.length - 1 ? a[i] : b[i], result);
  }
  return result;
}

export function add(d: Logic, a: Word, b: Word, carryIn: Bit = FALSE): Word {
  let carry = carryIn;
  return a.map((bit, i) => {
    const differ = d.xor(bit, b[i]);
    const sum = d.xor(differ, carry);
    if (i < a.length - 1) carry = d.ite(differ, carry, bit);
    return sum;
  });
}

export const subtract = (d: Logic, a: Word, b: Word): Word => add(d, a, invert(b), TRUE);

export function negateIf(d: Logic, condition: Bit, a: Word): Word {
  const flipped = a.map((bit) => d.xor(bit, condition));
  return add(d, flipped, constant(0, a.length), condition);
}

export const absolute = (d: Logic, a: Word): Word => negateIf(d, signOf(a), a);

export function multiply(d: Logic, a: Word, b: Word): Word {
  const rows = (word: Word) => word.filter((bit) => bit !== FALSE).length;
  const [factor, multiplier] = rows(a) < rows(b) ? [b, a] : [a, b];
  let product = constant(0, a.length);
  for (const [row, bit] of multiplier.entries()) {
    if (bit === FALSE) continue;
    d.charge(a.length >> 2);
    const addend = times(a.length, (i) => (i < row ? FALSE : d.and(bit, factor[i - row])));
    product = add(d, product, addend);
  }
  return product;
}

/** Rounds towards zero. The results mean nothing where `b` is zero. */
export function divide(d: Logic, a: Word, b: Word, signed: boolean): { quotient: Word; remainder: Word } {
  if (signed) {
    const { quotient, remainder } = divide(d, absolute(d, a), absolute(d, b), false);
    return {
      quotient: negateIf(d, d.xor(signOf(a), signOf(b)), quotient),
      remainder: negateIf(d, signOf(a), remainder),
    };
  }
  // The remainder stays under the divisor, so it needs only the divisor's bits and one to shift into.
  const width = b.findLastIndex((bit) => bit !== FALSE) + 2;
  const divisor = resize(b, width);
  const quotient: Bit[] = [];
  let remainder = constant(0, width);
  for (const bit of a.toReversed()) {
    d.charge(width);
    const shifted = [bit, ...remainder.slice(0, -1)];
    const fits = not(less(d, shifted, divisor, false));
    remainder = select(d, fits, subtract(d, shifted, divisor), shifted);
    quotient.unshift(fits);
  }
  return { quotient, remainder: resize(remainder, a.length) };
}

export function trailingZeros(d: Logic, a: Word): Word {
  const count = (start: number, end: number): Word => {
    if (end - start === 1) return [];
    const middle = (start + end) >> 1;
    const inLowHalf = any(d, a, start, middle);
    return [...select(d, inLowHalf, count(start, middle), count(middle, end)), not(inLowHalf)];
  };
  const found = any(d, a);
  return resize([...count(0, a.length).map((bit) => d.and(found, bit)), not(found)], a.length);
}

export function countOnes(d: Logic, a: Word): Word {
  const count = (bits: Word): Word => {
    if (bits.length === 1) return bits;
    const [low, high] = split(bits, bits.length / 2).map(count);
    return add(d, [...low, FALSE], [...high, FALSE]);
  };
  return resize(count(a), a.length);
}

/** Clamps a signed word to the signed or unsigned range of a smaller width. */
export function saturate(d: Logic, a: Word, width: number, signed: boolean): Word {
  const kept = a.slice(0, width);
  const fits = equal(d, a, resize(kept, a.length, signed));
  const bound = times(width, (i) => (signed && i === width - 1 ? signOf(a) : not(signOf(a))));
  return select(d, fits, kept, bound);
}

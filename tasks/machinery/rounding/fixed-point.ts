/**
 * Real numbers as multiples of 2^-320, for deriving constants. `Math.exp` and `Math.sin` would not do: their
 * last bit depends on the engine. Each series loses a few hundred units, far below anything a double keeps.
 */
export type Fixed = bigint;

export const FRACTION_BITS = 320n;
export const ONE: Fixed = 1n << FRACTION_BITS;

export const times = (a: Fixed, b: Fixed): Fixed => (a * b) / ONE;
export const over = (a: Fixed, b: Fixed): Fixed => (a * ONE) / b;
export const ratio = (a: number, b: number): Fixed => over(BigInt(a), BigInt(b));

/** The nearest double. `Number` rounds once, and the division by a power of two is exact. */
export const toDouble = (a: Fixed): number => Number(a) / Number(ONE);

/** x^n / n! for n from 0, until they vanish. */
export function taylorTerms(x: Fixed): Fixed[] {
  const terms: Fixed[] = [];
  for (let term = ONE; term !== 0n; term = times(term, x) / BigInt(terms.length)) terms.push(term);
  return terms;
}

function series(x: Fixed, signs: readonly bigint[]): Fixed {
  return taylorTerms(x).reduce((sum, term, n) => sum + term * signs[n % signs.length], 0n);
}

export const exp = (x: Fixed): Fixed => (x < 0n ? over(ONE, exp(-x)) : series(x, [1n]));
export const sin = (x: Fixed): Fixed => series(x, [0n, 1n, 0n, -1n]);

/** Near pi, x + sin x has three times as many right digits as x. */
export const PI: Fixed = Array.from({ length: 5 }).reduce<Fixed>((x) => x + sin(x), 3n * ONE);

/** A literal that AssemblyScript reads as this double. Large whole numbers would be taken for integers. */
export const literal = (value: number): string => value.toExponential().replace("e+", "e").replace(/e0$/, "");

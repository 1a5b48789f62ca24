import { type Regions, tableCode } from "../machinery/generated.js";
import {
  exp,
  type Fixed,
  literal,
  ONE,
  over,
  ratio,
  times,
  toDouble,
} from "../machinery/rounding/fixed-point.js";

const LOWEST = -104;
const HIGHEST = 89;
const STEPS_PER_UNIT = 1024;
const FINE_COUNT = 512;
const COARSE_COUNT = 2 * (HIGHEST - LOWEST);

/**
 * e^r as leading * (u^3 + linear * u + constant), with u = 1 + r and |r| <= h = 2^-11.
 *
 * Chebyshev's economisation replaces r^4 by h^2 r^2 - h^4 / 8, for an error of h^4 / 192 < 2^-51. The form
 * ties the coefficient of r^3 to a third of that of r^2, which costs only h^5 / 72.
 */
function cubic(): { leading: Fixed; linear: number; constant: number } {
  const hSquared = ratio(1, (2 * STEPS_PER_UNIT) ** 2);
  const leading = (ONE / 2n + hSquared / 24n) / 3n;
  const linear = over(ONE, leading) - 3n * ONE;
  const constant = over(ONE - times(hSquared, hSquared) / 192n, leading) - ONE - linear;
  return { leading, linear: toDouble(linear), constant: toDouble(constant) };
}

export function generate(): Regions {
  const { leading, linear, constant } = cubic();
  const coarse = Array.from({ length: COARSE_COUNT }, (_, i) => exp(ratio(2 * LOWEST + i, 2)));
  const fine = Array.from({ length: FINE_COUNT }, (_, j) => times(leading, exp(ratio(j, STEPS_PER_UNIT))));

  return {
    "v1/given.ts": [
      "// 3 and 2, adjusted to take in most of the series' next term.",
      `const LINEAR: f64 = ${linear};`,
      `const CONSTANT: f64 = ${constant};`,
      "// e^(i/2 - 104)",
      tableCode("COARSE", "f64", coarse.map(toDouble).map(literal)),
      "// e^(j/1024), times the cubic's leading factor of about 1/6",
      tableCode("FINE", "f64", fine.map(toDouble).map(literal)),
    ].join("\n"),
  };
}

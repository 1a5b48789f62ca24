import { times } from "../../machinery/families/drawing.js";
import { TILE, topOf } from "../format.js";
import { add, least, mul, picked, rescaled, shl, shr, sub, subToZero, widened } from "../sources/lanes.js";
import { colourSamples, drawAlpha, eachColour, type Mechanism, opaque, sample } from "./common.js";

const POWERS_OF_TWO = times(8, (n) => 1 << n);

export const depths: Mechanism = (drawing) => {
  const samples = colourSamples(() => drawing.oneOf([5, 6, 7, 9, 10]));
  const alpha = drawAlpha(drawing, [2]);
  return {
    title: "Uneven depths",
    about:
      "Render targets spend their bits where they show. Each channel goes to the nearest of 256 levels, as graphics interfaces demand.",
    samples: [...samples, ...alpha.samples],
    formulas: [
      ...eachColour(samples, ({ name, width }) => `rescale(${name}, ${topOf(width)})`),
      alpha.formula,
    ],
    given: [...eachColour(samples, ({ name, width }) => rescaled(name, topOf(width))), alpha.given],
    slice: 10,
  };
};

export const dither: Mechanism = (drawing) => {
  const width = drawing.between(7, 9);
  const samples = colourSamples(() => width);
  const panel = times(3, () => drawing.between(4, 6));
  // Bayer's construction, from any order of the four quarters.
  const quarters = drawing.shuffled([0, 1, 2, 3]);
  const rank = (x: number, y: number) => quarters[2 * (y & 1) + (x & 1)];
  const values = times(16, (n) => ((8 * rank(n, n >> 2) + 2 * rank(n >> 1, n >> 3) + 1) << width) >> 5);
  return {
    title: "Ordered dither",
    about:
      "A panel with few levels shows bands, unless a threshold that varies from pixel to pixel hides them.",
    samples,
    tables: [{ name: "THRESHOLDS", values }],
    ofPosition: ["threshold = THRESHOLDS[4 * y + (x & 3)]"],
    formulas: [
      ...eachColour(
        samples,
        ({ name }, n) => `widen((${topOf(panel[n])} * ${name} + threshold) >> ${width}, ${panel[n]})`,
      ),
      opaque.formula,
    ],
    given: [
      ...eachColour(samples, ({ name }, n) =>
        widened(shr(add(mul(name, topOf(panel[n])), "threshold"), width), panel[n]),
      ),
      opaque.given,
    ],
    slice: width,
  };
};

export const sharedExponent: Mechanism = (drawing) => {
  const width = drawing.between(5, 7);
  const samples = colourSamples(() => width);
  const white = drawing.between(9, 15) << (width + 1);
  return {
    title: "Shared exponent",
    about:
      "Light maps give three mantissas one exponent, as Radiance's pictures do. Each tile says by how many stops to dim it.",
    samples: [...samples, sample("e", 3), sample("stops", 2, TILE)],
    formulas: [
      "scale = 1 << max(e - stops, 0)",
      ...eachColour(samples, ({ name }) => `rescale(min((2 * ${name} + 1) * scale, ${white}), ${white})`),
      opaque.formula,
    ],
    given: [
      `scale = ${picked(POWERS_OF_TWO, subToZero("e", "stops"))}`,
      ...eachColour(samples, ({ name }) =>
        rescaled(least(mul(add(add(name, name), 1), "scale"), white), white),
      ),
      opaque.given,
    ],
    slice: width + 5,
  };
};

export const smallFloats: Mechanism = (drawing) => {
  const samples = colourSamples(() => drawing.between(6, 8));
  const bias = drawing.between(5, 6);
  const parts = samples.map(({ name, width }) => ({
    name,
    fraction: width - 3,
    one: 1 << (width - 3 + bias),
  }));
  return {
    title: "Small floats",
    about:
      "Each channel is an unsigned float with a 3-bit exponent and subnormal numbers, as in packed HDR targets. What is above 1 is white.",
    samples,
    formulas: [
      ...parts.map(({ name, fraction }) => `${name}Shift = max((${name} >> ${fraction}) - 1, 0)`),
      ...eachColour(
        parts,
        ({ name, fraction, one }) =>
          `rescale(min((${name} - (${name}Shift << ${fraction})) << ${name}Shift, ${one}), ${one})`,
      ),
      opaque.formula,
    ],
    given: [
      ...parts.map(({ name, fraction }) => `${name}Shift = ${subToZero(shr(name, fraction), 1)}`),
      ...eachColour(parts, ({ name, fraction, one }) =>
        rescaled(
          least(mul(sub(name, shl(`${name}Shift`, fraction)), picked(POWERS_OF_TWO, `${name}Shift`)), one),
          one,
        ),
      ),
      opaque.given,
    ],
    slice: 8,
  };
};

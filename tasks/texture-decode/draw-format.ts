import { type Drawing, sum, times } from "../machinery/families/drawing.js";
import { type Effort, effortOf } from "./cases.js";
import { BLOCK_BITS, type Format, fieldsOf, type Mechanism, type Part, widthOf } from "./format.js";
import { drawLayout } from "./layout.js";
import { alphaPredicted } from "./mechanisms/alpha-predicted.js";
import { alphaRamp } from "./mechanisms/alpha-ramp.js";
import { alphaScaled } from "./mechanisms/alpha-scaled.js";
import { alphaTransform } from "./mechanisms/alpha-transform.js";
import { codebook } from "./mechanisms/codebook.js";
import { deltas } from "./mechanisms/deltas.js";
import { digits } from "./mechanisms/digits.js";
import { exposure } from "./mechanisms/exposure.js";
import { grids } from "./mechanisms/grids.js";
import { hues } from "./mechanisms/hues.js";
import { lumaChroma } from "./mechanisms/luma-chroma.js";
import { modifiers } from "./mechanisms/modifiers.js";
import { modulation } from "./mechanisms/modulation.js";
import { normals } from "./mechanisms/normals.js";
import { paints } from "./mechanisms/paints.js";
import { partitions } from "./mechanisms/partitions.js";
import { plane } from "./mechanisms/plane.js";
import { premultiplied } from "./mechanisms/premultiplied.js";
import { thirds } from "./mechanisms/thirds.js";
import { twoPlanes } from "./mechanisms/two-planes.js";

const WHOLE = [partitions, twoPlanes, deltas, digits, grids, lumaChroma, modulation, codebook];
/** Their givens cost up to twice as much as the others'. Every draw has both kinds, so that draws cost alike. */
const DEARER = [deltas, digits, grids, modulation];
/** Divisions, roots and curves, which the multiplications and swizzles that serve all the others cannot do. */
const CURVED = [normals, premultiplied, hues, exposure];
const COLOUR_HALVES = [modifiers, paints, plane, thirds];
const ALPHA_HALVES = [alphaRamp, alphaScaled, alphaPredicted, alphaTransform];

interface Plan {
  /** How many modes have one linear mechanism, how many a curved one, and how many two halves. */
  whole: number;
  curved: number;
  halved: number;
  longestPrefix: number;
  mostForAMode: Effort;
  most: Effort;
}

export const PLANS = {
  small: {
    whole: 2,
    curved: 0,
    halved: 0,
    longestPrefix: 1,
    mostForAMode: { cases: 16, calls: 1 << 18 },
    most: { cases: 24, calls: 1 << 18 },
  },
  medium: {
    whole: 2,
    curved: 4,
    halved: 1,
    longestPrefix: 4,
    mostForAMode: { cases: 32, calls: 1 << 19 },
    most: { cases: 200, calls: 1 << 22 },
  },
  large: {
    whole: 5,
    curved: 4,
    halved: 4,
    longestPrefix: 5,
    mostForAMode: { cases: 32, calls: 1 << 20 },
    most: { cases: 500, calls: 1 << 24 },
  },
} satisfies Record<string, Plan>;

const WIDEST_SLICE = 18;
const MOST_SPARE_BITS = 36;

const INTRODUCTION =
  "A graphics processor reads textures at random, so they are compressed in blocks of a fixed size, each of which decodes alone. " +
  "No one way of coding suits every block. So a format has several modes, and an encoder takes for each block the one that loses " +
  "least. Where hardware lacks a format, software must decode it as the texture loads. This format was drawn from a seed: its " +
  "modes use mechanisms of real formats, such as BC1 to BC7, ETC2, ASTC and PVRTC, but no other decoder reads it.";

/** A complete prefix code: every block has exactly one of these. */
function drawPrefixes(drawing: Drawing, count: number, longest: number): string[] {
  let prefixes = [""];
  while (prefixes.length < count) {
    const split = drawing.oneOf(prefixes.filter(({ length }) => length < longest));
    prefixes = prefixes.flatMap((prefix) => (prefix === split ? [`${prefix}0`, `${prefix}1`] : [prefix]));
  }
  return prefixes;
}

function isWithin(modes: Part[][], most: Effort): boolean {
  const { cases, calls } = effortOf(modes);
  return cases <= most.cases && calls <= most.calls;
}

function drawParts(
  drawing: Drawing,
  plan: Plan,
  mechanisms: Mechanism[],
  mode: number,
  room: number,
): Part[] {
  return drawing.until(
    () => mechanisms.map((mechanism, half) => mechanism(drawing, `_${mode}${half ? "A" : ""}`)),
    (parts) => {
      const spare = room - widthOf(fieldsOf(parts));
      const isProvable =
        parts.every(({ slice }) => slice <= WIDEST_SLICE) && isWithin([parts], plan.mostForAMode);
      return spare >= 0 && spare <= MOST_SPARE_BITS && isProvable;
    },
  );
}

/** Hundredths. No mode has more than about twice the share of another, so the last one to be tuned still counts. */
function drawShares(drawing: Drawing, count: number): number[] {
  const weights = times(count, () => drawing.between(10, 20));
  const shares = weights.map((weight) => Math.floor((100 * weight) / sum(weights)));
  return shares.map((share, mode) => share + (mode < 100 - sum(shares) ? 1 : 0));
}

export function drawFormat(drawing: Drawing, plan: Plan): Format {
  const drawModes = () => {
    const alphas = drawing.shuffled(ALPHA_HALVES);
    const wholes = drawing.until(
      () => drawing.shuffled(WHOLE).slice(0, plan.whole),
      (drawn) => new Set(drawn.map((one) => DEARER.includes(one))).size === 2,
    );
    const colours = drawing.shuffled(COLOUR_HALVES).slice(0, plan.halved);
    const recipes = drawing.shuffled([
      ...[...wholes, ...CURVED.slice(0, plan.curved)].map((one) => [one]),
      ...colours.map((one, n) => [one, alphas[n]]),
    ]);
    const shares = drawShares(drawing, recipes.length);
    // Two modes do not even each other out, so the dearer one must not also be the commoner.
    const dearer = recipes.findIndex(([one]) => DEARER.includes(one));
    if (recipes.length === 2 && shares[dearer] > 50) shares.reverse();
    return drawPrefixes(drawing, recipes.length, plan.longestPrefix).map((prefix, mode) => {
      const parts = drawParts(drawing, plan, recipes[mode], mode, BLOCK_BITS - prefix.length);
      return { prefix, share: shares[mode], parts, layout: drawLayout(drawing, parts, prefix.length) };
    });
  };
  const modes = drawing.until(drawModes, (drawn) =>
    isWithin(
      drawn.map(({ parts }) => parts),
      plan.most,
    ),
  );
  return { introduction: INTRODUCTION, modes };
}

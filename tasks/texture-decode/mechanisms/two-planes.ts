import { times } from "../../machinery/families/drawing.js";
import type { Mechanism, Part } from "../format.js";
import {
  colourFields,
  declared,
  drawWeights,
  list,
  packed,
  RGB,
  RGBA,
  steering,
  storeMixes,
  table,
  widened,
} from "./common.js";

export interface TwoPlanes {
  colourBits: number;
  alphaBits: number;
  /** Of the first list of indices and of the second. */
  weights: [number[], number[]];
  canSwap: boolean;
  /** For each value of TURN, the channel that changes places with alpha. */
  turns: number[];
  byChannel: boolean;
}

export function twoPlanesPart(choices: TwoPlanes, tag: string): Part {
  const { colourBits, alphaBits, weights, canSwap } = choices;
  const widths = weights.map(({ length }) => 31 - Math.clz32(length));
  const colours = colourFields(RGBA, 2, ({ lane }) => (lane < 3 ? colourBits : alphaBits), choices.byChannel);
  const perBlock = [...widened(colours), `apart = TURNS${tag}[TURN]`];
  const weightOf = (n: number) =>
    `w${n} = WEIGHTS${n}${tag}[bits(I${n}, ${widths[n]} * i - one(i > 0), ${widths[n]} - one(i == 0))]`;
  return {
    title: "two planes of indices",
    about:
      "One channel varies apart from the other three, so each pixel has two indices, and pixel 0's are one bit shorter. " +
      `TURN says which channel is stored in alpha's place${canSwap ? ", and SWAP which list of indices it takes" : ""}.`,
    fields: [
      [steering("TURN", 2), ...(canSwap ? [steering("SWAP", 1)] : [])],
      colours,
      ...widths.map((width, n) => [list(`I${n}`, 16 * width - 1)]),
    ],
    slice: Math.max(
      2 * colourBits + widths[0],
      2 * alphaBits + widths[1],
      canSwap ? 2 * Math.max(colourBits, alphaBits) + Math.max(...widths) : 0,
    ),
    tables: [table(`TURNS${tag}`, choices.turns), ...weights.map((w, n) => table(`WEIGHTS${n}${tag}`, w))],
    perBlock,
    perPixel: [
      weightOf(0),
      weightOf(1),
      ...RGB.map(
        ({ value }) => `${value} = mix(${value}0, ${value}1, ${canSwap ? "pick(SWAP, w0, w1)" : "w0"})`,
      ),
      `a = mix(a0, a1, ${canSwap ? "pick(SWAP, w1, w0)" : "w1"})`,
      ...RGB.map(({ name, value, lane }) => `${name} = pick(one(apart == ${lane}), ${value}, a)`),
      "alpha = pick(apart, r, g, b, a)",
    ],
    given: [
      declared(perBlock),
      [0, 1].map((end) => `const end${end} = lanes(swapWithAlpha(${packed(RGBA, end)}, apart));`),
      weights.map((w, n) => storeMixes(64 * n, "end0", "end1", w)),
      widths.map((width, n) => `const indices${n} = insertZero(I${n}, ${width - 1});`),
      `const fromSecond = ${canSwap ? "(255 << (8 * apart)) ^ -SWAP" : "255 << (8 * apart)"};`,
      times(16, (i) => {
        const entries = widths.map((width, n) => `bits(indices${n}, ${width * i}, ${width})`);
        return `blendColours(out, ${i}, ${entries.join(", ")}, fromSecond);`;
      }),
    ],
  };
}

export const twoPlanes: Mechanism = (drawing, tag) => {
  const [first, second] = drawing.oneOf([
    [4, 8],
    [8, 4],
    [4, 4],
  ]);
  return twoPlanesPart(
    {
      colourBits: drawing.between(4, 7),
      alphaBits: drawing.between(4, 7),
      weights: [drawWeights(drawing, first), drawWeights(drawing, second)],
      canSwap: first !== second && drawing.coin(),
      turns: drawing.shuffled([0, 1, 2, 3]),
      byChannel: drawing.coin(),
    },
    tag,
  );
};

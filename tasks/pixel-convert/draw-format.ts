import { type Drawing, sum, times } from "../machinery/families/drawing.js";
import type { Size } from "../machinery/families/family.js";
import { drawPlanes, INPUT_BYTES, STORAGES } from "./draw-planes.js";
import { CHANNELS, type Format, type Mode } from "./format.js";
import type { Mechanism } from "./mechanisms/common.js";
import { gamma, normals, toneMap } from "./mechanisms/curves.js";
import { depths, dither, sharedExponent, smallFloats } from "./mechanisms/depths.js";
import { gamut, jpeg, lifting, video } from "./mechanisms/matrices.js";
import { deltas, mosaic, upsampling } from "./mechanisms/neighbours.js";
import { falseColour, palette } from "./mechanisms/palettes.js";
import { composite, hues, inks, unpremultiply } from "./mechanisms/products.js";
import { operationsOf } from "./sources/given.js";

/** The mechanisms of a group reward like techniques, so a draw takes from each group in turn. */
const GROUPS: Record<string, Mechanism>[] = [
  { video, gamut, jpeg },
  { unpremultiply, toneMap },
  { gamma, normals },
  { composite, hues, inks },
  { falseColour, palette },
  { mosaic, upsampling, deltas, lifting },
  { depths, dither, sharedExponent, smallFloats },
];

export interface Plan {
  shares: number[];
  /** At the narrowest slices. */
  mostCalls: number;
}

export const PLANS: Record<Size, Plan> = {
  small: { shares: [3, 2], mostCalls: 2 ** 15 },
  medium: { shares: [8, 7, 6, 6, 5, 5, 4], mostCalls: 2 ** 18 },
  large: { shares: [9, 8, 8, 7, 7, 6, 6, 5, 5, 5, 4, 4, 4], mostCalls: 2 ** 19 },
};

/** The given's mean operations for a tile lie between these. */
const OPERATIONS = { least: 170, most: 215 };

const TARGETS = [
  [0, 1, 2, 3],
  [2, 1, 0, 3],
  [3, 0, 1, 2],
  [3, 2, 1, 0],
];

const INTRODUCTION =
  "A compositor takes tiles from cameras, video decoders, renderers and old files, each in the pixel format that suited its source, and converts them all for one display. The formats here are new, but each is built as real ones are. The result must be exact, so that every device shows the same picture.";

export const callsOf = (modes: Mode[]): number => sum(modes.map(({ conversion }) => 1 << conversion.slice));

function drawModes(drawing: Drawing, { shares }: Plan): Mode[] {
  const groups = drawing.shuffled(GROUPS).map((group) => drawing.shuffled(Object.entries(group)));
  const chosen = times(shares.length, (n) => groups[n % groups.length][Math.floor(n / groups.length)]);
  const storages = drawing.shuffled(STORAGES);
  const modes = drawing.shuffled(chosen).map(([name, mechanism], n) => {
    const conversion = mechanism(drawing);
    const planes = drawPlanes(drawing, conversion, storages[n % storages.length]);
    return { name, conversion, planes, share: shares[n] };
  });
  return drawing.shuffled(modes);
}

export function drawFormat(drawing: Drawing, plan: Plan): Format {
  const frame = {
    inputBytes: INPUT_BYTES,
    target: drawing.oneOf(TARGETS).map((channel) => CHANNELS[channel]),
  };
  const modes = drawing.until(
    () => drawModes(drawing, plan),
    (drawn) => {
      if (callsOf(drawn) > plan.mostCalls) return false;
      const mean = sum(drawn.map((mode) => mode.share * operationsOf(mode, frame))) / sum(plan.shares);
      return mean >= OPERATIONS.least && mean <= OPERATIONS.most;
    },
  );
  return { ...frame, introduction: INTRODUCTION, modeBits: 32 - Math.clz32(modes.length - 1), modes };
}

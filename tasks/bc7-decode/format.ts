import type { Format, Part } from "../texture-decode/format.js";
import { layoutInOrder } from "../texture-decode/layout.js";
import { evenWeights } from "../texture-decode/mechanisms/common.js";
import { type Partitions, partitionsPart } from "../texture-decode/mechanisms/partitions.js";
import { type TwoPlanes, twoPlanesPart } from "../texture-decode/mechanisms/two-planes.js";
import { THREE_REGIONS, TWO_REGIONS } from "./shapes.js";

function partitions(mode: number, choices: Omit<Partitions, "shapes" | "weights" | "byChannel">): Part {
  const { regions, indexBits } = choices;
  const shapes = [[], TWO_REGIONS, THREE_REGIONS][regions - 1];
  const weights = evenWeights(1 << indexBits);
  return partitionsPart({ ...choices, shapes, weights, byChannel: true }, `_${mode}`, `_OF_${regions}`);
}

function twoPlanes(mode: number, choices: Omit<TwoPlanes, "turns" | "byChannel">): Part {
  return twoPlanesPart({ ...choices, turns: [3, 0, 1, 2], byChannel: true }, `_${mode}`);
}

const PARTS = [
  partitions(0, {
    regions: 3,
    shapeBits: 4,
    hasAlpha: false,
    colourBits: 4,
    endpointsPerLowBit: 1,
    indexBits: 3,
  }),
  partitions(1, {
    regions: 2,
    shapeBits: 6,
    hasAlpha: false,
    colourBits: 6,
    endpointsPerLowBit: 2,
    indexBits: 3,
  }),
  partitions(2, {
    regions: 3,
    shapeBits: 6,
    hasAlpha: false,
    colourBits: 5,
    endpointsPerLowBit: 0,
    indexBits: 2,
  }),
  partitions(3, {
    regions: 2,
    shapeBits: 6,
    hasAlpha: false,
    colourBits: 7,
    endpointsPerLowBit: 1,
    indexBits: 2,
  }),
  twoPlanes(4, { colourBits: 5, alphaBits: 6, weights: [evenWeights(4), evenWeights(8)], canSwap: true }),
  twoPlanes(5, { colourBits: 7, alphaBits: 8, weights: [evenWeights(4), evenWeights(4)], canSwap: false }),
  partitions(6, {
    regions: 1,
    shapeBits: 0,
    hasAlpha: true,
    colourBits: 7,
    endpointsPerLowBit: 1,
    indexBits: 4,
  }),
  partitions(7, {
    regions: 2,
    shapeBits: 6,
    hasAlpha: true,
    colourBits: 5,
    endpointsPerLowBit: 1,
    indexBits: 2,
  }),
];

export const GOAL = "Decode one 16-byte block of a BC7 texture into 4 by 4 pixels.";

/** BC7, as the family texture-decode describes a format. */
export const BC7: Format = {
  introduction:
    "The format is BC7, which Direct3D 11 and OpenGL (as BPTC) use for colour textures. A graphics processor reads textures at " +
    "random, so they are compressed in blocks of a fixed size, each of which decodes alone. An encoder takes for each block the " +
    "mode that loses least. Software decodes BC7 in tools, in emulators, and wherever hardware lacks it.",
  modes: PARTS.map((part, mode) => ({
    prefix: `${"0".repeat(mode)}1`,
    share: 1,
    parts: [part],
    layout: layoutInOrder([part], mode + 1),
  })),
  reserved: "00000000",
};

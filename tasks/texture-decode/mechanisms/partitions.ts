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
} from "./common.js";
import { drawShapes } from "./pixels.js";

export interface Partitions {
  regions: number;
  shapeBits: number;
  /** Each has a region for every pixel, and an anchor for every region but the first. */
  shapes: { regions: number[]; anchors: number[] }[];
  hasAlpha: boolean;
  colourBits: number;
  /** How many endpoints share one lowest bit, or 0 if they have none. */
  endpointsPerLowBit: 0 | 1 | 2;
  indexBits: number;
  weights: number[];
  byChannel: boolean;
}

/** `shapeTag` names the tables of shapes, which modes may share. */
export function partitionsPart(choices: Partitions, tag: string, shapeTag = tag): Part {
  const { regions, shapeBits, shapes, colourBits, endpointsPerLowBit, indexBits, weights } = choices;
  const channels = choices.hasAlpha ? RGBA : RGB;
  const shaped = regions > 1;
  const [SHAPES, ANCHORS, WEIGHTS] = [`SHAPES${shapeTag}`, `ANCHORS${shapeTag}`, `WEIGHTS${tag}`];
  const lowBits = endpointsPerLowBit && (2 * regions) / endpointsPerLowBit;
  const endpoints = times(2 * regions, (end) =>
    channels.map(({ field, value }) =>
      lowBits
        ? `${value}${end} = widen(2 * ${field}${end} + P${Math.floor(end / endpointsPerLowBit)}, ${colourBits + 1})`
        : `${value}${end} = widen(${field}${end}, ${colourBits})`,
    ),
  ).flat();
  const anchors = times(regions - 1, (n) => `anchor${n + 1}`);
  const perBlock = [
    ...endpoints,
    ...anchors.map((anchor, n) => `${anchor} = ${ANCHORS}[${regions > 2 ? `2 * SHAPE + ${n}` : "SHAPE"}]`),
  ];
  const count = (relation: string) => ["0", ...anchors].map((at) => `one(i ${relation} ${at})`).join(" - ");
  const ofRegion = (value: string, end: number) =>
    shaped ? `pick(region, ${times(regions, (n) => value + (2 * n + end)).join(", ")})` : value + end;
  const rising = regions > 2 ? ["min(anchor1, anchor2)", "max(anchor1, anchor2)"] : anchors;
  return {
    title: shaped ? `${regions} regions with endpoints` : "one pair of endpoints",
    about:
      (shaped
        ? `SHAPE cuts the block into ${regions} regions, so that an edge can run through it. Each region has two endpoints, and a pixel's index mixes those of its region. `
        : "A pixel's index mixes two endpoints. ") +
      (lowBits ? "A bit P is the lowest bit of every channel of its endpoints. " : "") +
      "An encoder can swap two endpoints, so one pixel for each pair, its anchor, has an index that is one bit shorter. Pixel 0 is always an anchor.",
    fields: [
      shaped ? [steering("SHAPE", shapeBits)] : [],
      colourFields(channels, 2 * regions, () => colourBits, choices.byChannel),
      times(lowBits, (n) => ({ name: `P${n}`, width: 1 })),
      [list("I", 16 * indexBits - regions)],
    ],
    slice: 2 * colourBits + lowBits / regions + indexBits,
    tables: [
      table(WEIGHTS, weights),
      ...(shaped
        ? [
            table(
              SHAPES,
              shapes.flatMap((shape) => shape.regions),
            ),
            table(
              ANCHORS,
              shapes.flatMap((shape) => shape.anchors),
            ),
          ]
        : []),
    ],
    perBlock,
    perPixel: [
      ...(shaped ? [`region = ${SHAPES}[16 * SHAPE + i]`] : []),
      `index = bits(I, ${indexBits} * i - ${count(">")}, ${indexBits} - ${count("==")})`,
      ...channels.map(
        ({ name, value }) => `${name} = mix(${ofRegion(value, 0)}, ${ofRegion(value, 1)}, ${WEIGHTS}[index])`,
      ),
      ...(choices.hasAlpha ? [] : ["alpha = 255"]),
    ],
    given: [
      declared(perBlock),
      times(2 * regions, (end) => `const end${end} = lanes(${packed(channels, end)});`),
      times(regions, (n) => storeMixes(4 * weights.length * n, `end${2 * n}`, `end${2 * n + 1}`, weights)),
      `let indices = insertZero(I, ${indexBits - 1});`,
      rising.map((anchor) => `indices = insertZero(indices, ${indexBits} * ${anchor} + ${indexBits - 1});`),
      shaped && `const shape = changetype<usize>(${SHAPES}) + 64 * SHAPE;`,
      times(16, (i) => {
        const region = shaped && i > 0 ? `${weights.length} * load<i32>(shape, ${4 * i}) + ` : "";
        return `copyColour(out, ${i}, ${region}bits(indices, ${indexBits * i}, ${indexBits}));`;
      }),
    ],
  };
}

export const partitions: Mechanism = (drawing, tag) => {
  const [regions, shapeBits, indexBits] = [
    drawing.between(2, 3),
    drawing.between(3, 5),
    drawing.between(2, 3),
  ];
  const anchorOf = (shape: number[], region: number) =>
    drawing.oneOf(times(16, (i) => i).filter((i) => shape[i] === region));
  return partitionsPart(
    {
      regions,
      shapeBits,
      shapes: drawShapes(drawing, 1 << shapeBits, regions).map((shape) => ({
        regions: shape,
        anchors: times(regions - 1, (n) => anchorOf(shape, n + 1)),
      })),
      hasAlpha: drawing.coin(),
      colourBits: drawing.between(4, 6),
      endpointsPerLowBit: drawing.oneOf([0, 1, 2]),
      indexBits,
      weights: drawWeights(drawing, 1 << indexBits),
      byChannel: drawing.coin(),
    },
    tag,
  );
};

import { times } from "../../machinery/families/drawing.js";
import { type Cell, TILE, topOf } from "../format.js";
import { add, and, average, mul, picked, shl, shr, sub, subToZero, widened } from "../sources/lanes.js";
import { colourSamples, eachColour, type Mechanism, opaque, sample } from "./common.js";

export const mosaic: Mechanism = (drawing) => {
  const width = drawing.between(6, 7);
  const [column, row] = [drawing.between(0, 1), drawing.between(0, 1)];
  const black = drawing.between(1, 4) << (width - 6);
  const unit = Math.ceil((255 * 64) / (topOf(width) - black));
  const step = drawing.between(unit >> 5, unit >> 4);
  const place = (axis: string, odd: number) => (odd ? `${axis} | 1` : `${axis} & 6`);
  const site = (name: string, across: number, down: number) => ({
    name,
    sample: "raw",
    x: place("x", column ^ across),
    y: place("y", row ^ down),
  });
  const gain = (name: string) => `(${unit} + ${step} * ${name})`;
  const gainOfLanes = (name: string) => add(mul(name, step), unit);
  return {
    title: "Bayer mosaic",
    about:
      "A sensor sees one colour at each site. Each 2 × 2 cell gives one colour, after the black level and the tile's white balance.",
    samples: [sample("raw", width), sample("warmth", 4, TILE), sample("coolness", 4, TILE)],
    neighbours: [site("r", 0, 0), site("g1", 1, 0), site("g2", 0, 1), site("b", 1, 1)],
    formulas: [
      ...eachColour(
        [
          ["r", gain("warmth")],
          ["((g1 + g2 + 1) >> 1)", unit],
          ["b", gain("coolness")],
        ],
        ([value, factor]) => `min((max(${value} - ${black}, 0) * ${factor} + 32) >> 6, 255)`,
      ),
      opaque.formula,
    ],
    given: [
      ...eachColour(
        [
          mul(subToZero("r", black), gainOfLanes("warmth")),
          mul(subToZero(average("g1", "g2"), black), unit),
          mul(subToZero("b", black), gainOfLanes("coolness")),
        ],
        (product) => shr(add(product, 32), 6),
      ),
      opaque.given,
    ],
    slice: 2 * width,
  };
};

export const upsampling: Mechanism = (drawing) => {
  const [luma, chroma] = drawing.oneOf([
    [6, 4],
    [7, 4],
    [5, 5],
    [5, 4],
  ]);
  const across = drawing.coin();
  const cell: Cell = across ? [2, drawing.between(1, 2)] : [drawing.between(1, 2), 2];
  const [axis, last] = across ? ["x", 7] : ["y", 3];
  const beyond = `min(max(${axis} - 1 + 2 * (${axis} & 1), 0), ${last})`;
  const sides = [
    ["red", "cr"],
    ["blue", "cb"],
  ].map(([colour, name]) => ({ colour, name, factor: drawing.between(40, 64) << (5 - chroma) }));
  const centre = (factor: number) => (factor << (chroma + 1)) >> 4;
  return {
    title: "Smoothed chroma",
    about:
      "Red and blue are differences from green, in larger cells. A triangle filter hides the cells' edges, and alternates its rounding.",
    samples: [sample("g", luma), ...sides.map(({ name }) => sample(name, chroma, cell))],
    neighbours: sides.map(({ name }) => ({
      name: `${name}Far`,
      sample: name,
      x: across ? beyond : "x",
      y: across ? "y" : beyond,
    })),
    ofPosition: [`bias = 7 + (${axis} & 1)`],
    formulas: [
      `green = widen(g, ${luma})`,
      ...sides.map(
        ({ colour, name, factor }) =>
          `${colour} = clamp(green + (((3 * ${name} + ${name}Far) * ${factor} + bias) >> 4) - ${centre(factor)})`,
      ),
      opaque.formula,
    ],
    given: [
      `green = ${widened("g", luma)}`,
      ...sides.map(
        ({ colour, name, factor }) =>
          `${colour} = ${sub(add("green", shr(add(mul(add(mul(name, 3), `${name}Far`), factor), "bias"), 4)), centre(factor))}`,
      ),
      opaque.given,
    ],
    slice: luma + 2 * chroma,
  };
};

export const deltas: Mechanism = (drawing) => {
  const width = drawing.between(4, 6);
  const cell: Cell = [4, 1];
  const codes = colourSamples(() => 2);
  const [near, far] = [drawing.between(1, 6), drawing.between(9, 40)];
  const steps = [0, ...drawing.shuffled([near, 256 - far, drawing.oneOf([far, 256 - near])])];
  const chain = (name: string) => times(4, (n) => `${n ? `reached${n} * ` : ""}STEPS[${name}${n}]`);
  return {
    title: "Differences",
    about:
      "Disc players coded a pixel as a step from the one to its left. Steps add up within each run of four, and wrap around.",
    samples: [...codes, ...codes.map(({ name }) => sample(`${name}Start`, width, cell))],
    neighbours: codes.flatMap(({ name }) =>
      times(4, (n) => ({ name: `${name}${n}`, sample: name, x: n ? `(x & 4) + ${n}` : "x & 4", y: "y" })),
    ),
    tables: [{ name: "STEPS", values: steps }],
    ofPosition: ["reached1 = min(x & 3, 1)", "reached2 = (x & 3) >> 1", "reached3 = same(x & 3, 3)"],
    formulas: [
      ...eachColour(
        codes,
        ({ name }) => `((${name}Start << ${8 - width}) + ${chain(name).join(" + ")}) & 255`,
      ),
      opaque.formula,
    ],
    given: [
      ...eachColour(codes, ({ name }) =>
        and(add(shl(`${name}Start`, 8 - width), `sumsOfFour(${picked(steps, name)})`), 255),
      ),
      opaque.given,
    ],
    slice: width + 8,
  };
};

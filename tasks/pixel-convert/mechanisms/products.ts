import { times } from "../../machinery/families/drawing.js";
import { topOf } from "../format.js";
import {
  add,
  floats,
  greatest,
  least,
  mul,
  rescaled,
  rounded,
  shr,
  sub,
  subToZero,
} from "../sources/lanes.js";
import { colourSamples, drawAlpha, eachColour, type Mechanism, opaque, sample } from "./common.js";

export const unpremultiply: Mechanism = (drawing) => {
  const width = drawing.between(5, 7);
  const samples = colourSamples(() => width);
  const alpha = drawAlpha(drawing, [width]);
  // A little over 255, so that an exact half rounds up. No other quotient is that near to a half.
  const scale = floats(255 + 1 / 4096);
  return {
    title: "Premultiplied alpha",
    about: "Renderers keep colours multiplied by alpha, which makes blending cheap. Dividing undoes that.",
    samples: [...samples, ...alpha.samples],
    formulas: [...eachColour(samples, ({ name }) => `rescale(min(${name}, a), max(a, 1))`), alpha.formula],
    given: [
      `divisor = ${greatest("a", 1)}`,
      ...["low", "high"].map((side) => `${side}Inverse = f32x4.div(${scale}, ${side}Floats(divisor))`),
      ...samples.map(({ name }) => `${name}Valid = ${least(name, "a")}`),
      ...eachColour(samples, ({ name }) =>
        rounded((side) => `f32x4.mul(${side}Floats(${name}Valid), ${side}Inverse)`),
      ),
      alpha.given,
    ],
    slice: 2 * width,
  };
};

export const composite: Mechanism = (drawing) => {
  const width = drawing.between(4, 6);
  const samples = colourSamples(() => width);
  const cover = drawing.between(3, 5);
  const [top, full] = [topOf(width), topOf(cover)];
  const square = drawing.between(0, 1);
  const values = [drawing.between(top >> 2, top >> 1), drawing.between(top - (top >> 2), top)];
  return {
    title: "Over a checkerboard",
    about:
      "An editor shows transparency by blending a layer over grey squares. The result is rounded only once.",
    samples: [...samples, sample("a", cover)],
    tables: [{ name: "SQUARES", values }],
    ofPosition: [`ground = SQUARES[${square ? "((x ^ y) >> 1) & 1" : "x >> 2"}]`],
    formulas: [
      ...eachColour(samples, ({ name }) => `rescale(${name} * a + ground * (${full} - a), ${top * full})`),
      opaque.formula,
    ],
    given: [
      `behind = ${mul("ground", sub(full, "a"))}`,
      ...eachColour(samples, ({ name }) => rescaled(add(mul(name, "a"), "behind"), top * full)),
      opaque.given,
    ],
    slice: width + cover,
  };
};

export const inks: Mechanism = (drawing) => {
  const samples = ["cyan", "magenta", "yellow"].map((name) => sample(name, drawing.between(4, 6)));
  const black = drawing.between(4, 6);
  // No ink absorbs all of its light.
  const papers = times(3, (n) => topOf(samples[n].width) + drawing.between(0, 2));
  const paper = topOf(black);
  return {
    title: "CMYK",
    about:
      "Print files give amounts of ink. Cyan, magenta and yellow each absorb most of one colour, and black absorbs all three.",
    samples: [...samples, sample("black", black)],
    formulas: [
      ...eachColour(
        samples,
        ({ name }, n) => `rescale((${papers[n]} - ${name}) * (${paper} - black), ${papers[n] * paper})`,
      ),
      opaque.formula,
    ],
    given: [
      `light = ${sub(paper, "black")}`,
      ...eachColour(samples, ({ name }, n) =>
        rescaled(mul(sub(papers[n], name), "light"), papers[n] * paper),
      ),
      opaque.given,
    ],
    slice: black + Math.max(...samples.map(({ width }) => width)),
  };
};

export const hues: Mechanism = (drawing) => {
  const [hue, saturation, value] = drawing.oneOf([
    [6, 4, 5],
    [5, 3, 5],
    [6, 3, 6],
    [7, 4, 5],
    [5, 4, 6],
    [6, 4, 4],
  ]);
  const [sixth, both] = [1 << (hue - 1), topOf(saturation) * topOf(value)];
  const centres = [3, 2, 4].map((sixths) => sixths * sixth);
  const alpha = drawAlpha(drawing, [0, 0, 2]);
  const fall = (centre: number, n: number) =>
    n === 0 ? `${2 * sixth} - abs(3 * h - ${centre})` : `abs(3 * h - ${centre}) - ${sixth}`;
  const fallOfLanes = (centre: number, n: number) => {
    const distance = `i16x8.abs(${sub("angle", centre)})`;
    return least(n === 0 ? subToZero(2 * sixth, distance) : subToZero(distance, sixth), sixth);
  };
  return {
    title: "Hue, saturation and value",
    about:
      "Lighting controllers and colour pickers give a hue on a wheel. Each colour falls from the value as the hue turns away from it.",
    samples: [sample("h", hue), sample("s", saturation), sample("v", value), ...alpha.samples],
    formulas: [
      `peak = rescale(v, ${topOf(value)})`,
      `chroma = rescale(s * v, ${both})`,
      ...eachColour(
        centres,
        (centre, n) =>
          `peak - ((chroma * min(max(${fall(centre, n)}, 0), ${sixth}) + ${sixth >> 1}) >> ${hue - 1})`,
      ),
      alpha.formula,
    ],
    given: [
      `peak = ${rescaled("v", topOf(value))}`,
      `chroma = ${rescaled(mul("s", "v"), both)}`,
      `angle = ${mul("h", 3)}`,
      ...eachColour(centres, (centre, n) =>
        sub("peak", shr(add(mul("chroma", fallOfLanes(centre, n)), sixth >> 1), hue - 1)),
      ),
      alpha.given,
    ],
    slice: hue + saturation + value,
  };
};

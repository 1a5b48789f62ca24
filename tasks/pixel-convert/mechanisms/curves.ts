import { loop } from "../../machinery/families/emit.js";
import { TILE, topOf } from "../format.js";
import { add, floats, mul, rescaled, rounded, sub, subToZero } from "../sources/lanes.js";
import { colourSamples, drawAlpha, eachColour, type Mechanism, opaque, sample } from "./common.js";

export const gamma: Mechanism = (drawing) => {
  const width = drawing.between(6, 8);
  const samples = colourSamples(() => width);
  const [top, lift] = [topOf(width), drawing.between(8, 30)];
  const [factor, slope] = [
    Math.ceil(((255 + lift) * (255 + lift)) / top),
    drawing.between(4, 7) << (8 - width),
  ];
  const encode = (v: string) => `min(${slope} * ${v}, max(root(${factor} * ${v}) - ${lift}, 0))`;
  // Two coefficients with 20 bits after the point, whose terms add up to white at the top.
  const cube = Math.round((drawing.between(35, 85) << 20) / (top * top * top));
  const square = Math.round((255 << 20) / (top * top) - cube * top);
  const decode = (v: string) => `min((${v} * ${v} * (${square} + ${cube} * ${v}) + ${1 << 19}) >> 20, 255)`;
  const encodes = drawing.coin();
  const curve = encodes ? encode : decode;
  const alpha = drawAlpha(drawing, [0, 0, 3, 4]);
  return {
    title: encodes ? "Linear light" : "Gamma-coded light",
    about: encodes
      ? "Light is coded for the display by a square root with a straight toe, as in the transfer curves of video."
      : "A cubic undoes the source's transfer curve, as shaders approximate that of sRGB.",
    samples: [...samples, ...alpha.samples],
    formulas: [...eachColour(samples, ({ name }) => curve(name)), alpha.formula],
    builtTables: [
      { name: "CURVE", bytes: top + 1, fill: loop("v", top + 1, `store<u8>(CURVE + v, ${curve("v")});`) },
    ],
    given: [...eachColour(samples, ({ name }) => `onCurve(${name})`), alpha.given],
    slice: width,
  };
};

export const toneMap: Mechanism = (drawing) => {
  const width = drawing.between(6, 8);
  const samples = colourSamples(() => width);
  const levels = drawing.between(2, 4);
  const [lowest, step] = [drawing.between(3, 9) << (width - 6), drawing.between(1, 3)];
  // A little over 255, so that an exact half rounds up. No other quotient is that near to a half.
  const scale = floats(255 + 1 / 8192);
  return {
    title: "Tone mapping",
    about:
      "Reinhard's curve brings any brightness below white. Each tile gives the brightness that is to become middle grey.",
    samples: [...samples, sample("level", levels, TILE)],
    formulas: [
      `middle = ${lowest} + ${step} * level`,
      ...eachColour(samples, ({ name }) => `rescale(${name}, ${name} + middle)`),
      opaque.formula,
    ],
    given: [
      `middle = ${add(mul("level", step), lowest)}`,
      ...["low", "high"].map((side) => `${side}Middle = ${side}Floats(middle)`),
      ...samples.flatMap(({ name }) =>
        ["low", "high"].map((side) => `${side}_${name} = ${side}Floats(${name})`),
      ),
      ...eachColour(samples, ({ name }) =>
        rounded(
          (side) =>
            `f32x4.div(f32x4.mul(${side}_${name}, ${scale}), f32x4.add(${side}_${name}, ${side}Middle))`,
        ),
      ),
      opaque.given,
    ],
    slice: width + levels,
  };
};

export const normals: Mechanism = (drawing) => {
  const width = drawing.between(5, 7);
  const top = topOf(width);
  const factor = Math.floor((127 * 127 * 256) / (top * top));
  const alpha = drawAlpha(drawing, [0, 3, 4, 5]);
  const signed = (name: string) => sub(add(name, name), top);
  // The product has at most 22 bits, so it is exact, and its root is never rounded up to a whole number.
  const height = (side: string) => {
    const square = `${side}Floats(rest)`;
    return `f32x4.floor(f32x4.sqrt(${factor === 256 ? square : `f32x4.mul(${square}, ${floats(factor / 256)})`}))`;
  };
  const rest = `max(${top * top} - u * u - v * v, 0)`;
  return {
    title: "Normal map",
    about: "A normal has length 1, so only two of its coordinates are stored. The third is found from them.",
    samples: [sample("nx", width), sample("ny", width), ...alpha.samples],
    formulas: [
      `u = 2 * nx - ${top}`,
      `v = 2 * ny - ${top}`,
      `red = rescale(nx, ${top})`,
      `green = rescale(ny, ${top})`,
      `blue = 128 + root(${factor === 256 ? rest : `(${factor} * ${rest}) >> 8`})`,
      alpha.formula,
    ],
    given: [
      `u = ${signed("nx")}`,
      `v = ${signed("ny")}`,
      `rest = ${subToZero(top * top, add(mul("u", "u"), mul("v", "v")))}`,
      `red = ${rescaled("nx", top)}`,
      `green = ${rescaled("ny", top)}`,
      `blue = ${add(rounded(height), 128)}`,
      alpha.given,
    ],
    slice: 2 * width,
  };
};

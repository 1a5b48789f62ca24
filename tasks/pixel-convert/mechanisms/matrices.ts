import { type Drawing, sum, times } from "../../machinery/families/drawing.js";
import { type Cell, type Conversion, topOf } from "../format.js";
import {
  add,
  and,
  equal,
  factorPair,
  mulRounded,
  sar,
  shl,
  sub,
  vector,
  widened,
  words,
} from "../sources/lanes.js";
import { colourSamples, drawAlpha, eachColour, linear, type Mechanism, opaque, sample } from "./common.js";

const CHROMA_CELLS: Cell[] = [
  [2, 1],
  [2, 2],
  [4, 1],
  [1, 2],
];

/** The factors of Cr in red, of Cb and Cr in green, and of Cb in blue, for luma weights near those of the standards. */
function drawChromaFactors(drawing: Drawing): number[] {
  const [red, blue] = [drawing.between(2100, 3000) / 10_000, drawing.between(590, 1150) / 10_000];
  const green = 1 - red - blue;
  return [2 - 2 * red, (-2 * blue * (1 - blue)) / green, (-2 * red * (1 - red)) / green, 2 - 2 * blue];
}

/** Each colour as a sum of three samples' multiples. A row is three factors of 16 bits, and a constant. */
function matrix(
  [first, second, third]: string[],
  rows: number[][],
  shift: number,
): { formulas: string[]; given: string[] } {
  const products = (side: string, [a, b, c]: number[]) => {
    const dot = (name: string, left: number, right: number) =>
      `i32x4.dot_i16x8_s(${side}_${name}, ${factorPair(left, right)})`;
    if (b === 0) return dot(third, a, c);
    return c === 0 ? dot(second, a, b) : `i32x4.add(${dot(second, a, b)}, ${dot(third, 0, c)})`;
  };
  return {
    formulas: eachColour(
      rows,
      ([a, b, c, bias]) => `clamp((${linear([[a, first], [b, second], [c, third], [bias]])}) >> ${shift})`,
    ),
    given: [
      ...[second, third].flatMap((name) =>
        ["low", "high"].map((side) => `${side}_${name} = ${side}Pairs(${first}, ${name})`),
      ),
      ...eachColour(
        rows,
        (row) => `descale(${products("low", row)}, ${products("high", row)}, ${words(row[3])}, ${shift})`,
      ),
    ],
  };
}

export const video: Mechanism = (drawing) => {
  const [luma, blue, red] = drawing.oneOf([
    [6, 4, 4],
    [6, 5, 5],
    [7, 4, 4],
    [8, 4, 4],
    [6, 4, 5],
    [7, 4, 5],
  ]);
  const cell = drawing.oneOf(CHROMA_CELLS);
  const shift = 6 + Math.min(blue, red) - 1;
  const factor = (real: number, range: number, width: number) =>
    Math.round((real * 255 * (1 << (shift + 8 - width))) / range);
  const [crRed, cbGreen, crGreen, cbBlue] = drawChromaFactors(drawing);
  const rows = [
    [0, crRed],
    [cbGreen, crGreen],
    [cbBlue, 0],
  ].map(([cb, cr]) => {
    const row = [factor(1, 219, luma), factor(cb, 224, blue), factor(cr, 224, red)];
    return [
      ...row,
      (1 << (shift - 1)) - (row[0] << (luma - 4)) - (row[1] << (blue - 1)) - (row[2] << (red - 1)),
    ];
  });
  const { formulas, given } = matrix(["luma", "cb", "cr"], rows, shift);
  const alpha = drawAlpha(drawing, [0, 0, 2]);
  return {
    title: "Video YCbCr",
    about:
      "Video keeps less chroma than luma, since the eye sees less of it, and leaves room below black and above white.",
    samples: [sample("luma", luma), ...alpha.samples, sample("cb", blue, cell), sample("cr", red, cell)],
    formulas: [...formulas, alpha.formula],
    given: [...given, alpha.given],
    slice: luma + blue + red,
  };
};

export const gamut: Mechanism = (drawing) => {
  const widths = drawing.shuffled(
    drawing.oneOf([
      [5, 5, 5],
      [5, 5, 4],
      [5, 6, 5],
      [4, 5, 4],
    ]),
  );
  const samples = colourSamples((n) => widths[n]);
  const rows = times(3, (row) => {
    const leaks = times(3, (column) => (column === row ? 0 : drawing.between(15, 330)));
    const thousandths = leaks.map((leak, column) => (column === row ? 1000 + sum(leaks) : -leak));
    return [
      ...thousandths.map((part, n) => Math.round((part * 255 * 1024) / (1000 * topOf(widths[n])))),
      512,
    ];
  });
  const { formulas, given } = matrix(["r", "g", "b"], rows, 10);
  const key = widths.map((width) => drawing.oneOf([0, topOf(width)]));
  const isKey = samples.map(({ name }, n) => equal(name, key[n])).reduce((all, one) => and(all, one));
  return {
    title: "Wide gamut with a colour key",
    about:
      "A matrix moves the colours to the display's primaries. One colour is kept to mean transparent, as in sprites.",
    samples,
    formulas: [
      ...formulas,
      `alpha = 255 - 255 * ${samples.map(({ name }, n) => `same(${name}, ${key[n]})`).join(" * ")}`,
    ],
    given: [...given, `alpha = v128.andnot(${vector(255)}, ${isKey})`],
    slice: sum(widths),
  };
};

/** A factor for a rounding 15-bit product of twice the chroma that gives what the 16-bit `factor` does. */
function halvedFactor(factor: number): number {
  const chromas = times(256, (n) => n - 128);
  const exact = [factor >> 2, (factor >> 2) + 1].find((near) =>
    chromas.every((chroma) => (2 * chroma * near + 16384) >> 15 === (chroma * factor + 32768) >> 16),
  );
  if (exact === undefined) throw new Error(`No 15-bit factor rounds as ${factor} does.`);
  return exact;
}

/** `factors` are as `drawChromaFactors` gives them, times 2^16. Green's two are even. */
export function fullRange(luma: number, chroma: number, cell: Cell, factors: number[]): Conversion {
  const [crRed, cbGreen, crGreen, cbBlue] = factors;
  const terms: [number, string][][] = [
    [[crRed, "v"]],
    [
      [cbGreen, "u"],
      [crGreen, "v"],
    ],
    [[cbBlue, "u"]],
  ];
  const centred = (name: string) => (chroma === 8 ? `${name} - 128` : `(${name} << ${8 - chroma}) - 128`);
  const greenHalf = (side: string) =>
    `i32x4.dot_i16x8_s(${side}Pairs(u, v), ${factorPair(cbGreen / 2, crGreen / 2)})`;
  const offsets = [
    mulRounded(add("v", "v"), halvedFactor(crRed)),
    `descale(${greenHalf("low")}, ${greenHalf("high")}, ${words(16384)}, 15)`,
    mulRounded(add("u", "u"), halvedFactor(cbBlue)),
  ];
  const grey = luma === 8 ? "luma" : "grey";
  const widening = (formula: string) => (luma === 8 ? [] : [`grey = ${formula}`]);
  return {
    title: "Full-range YCbCr",
    about:
      "Still images use the whole range of luma. Each colour is luma plus a rounded multiple of the chroma, in 16-bit fixed point.",
    samples: [sample("luma", luma), sample("cb", chroma, cell), sample("cr", chroma, cell)],
    formulas: [
      ...widening(`widen(luma, ${luma})`),
      `u = ${centred("cb")}`,
      `v = ${centred("cr")}`,
      ...eachColour(terms, (term) => `clamp(${grey} + ((${linear([...term, [32768]])}) >> 16))`),
      opaque.formula,
    ],
    given: [
      ...widening(widened("luma", luma)),
      `u = ${sub(shl("cb", 8 - chroma), 128)}`,
      `v = ${sub(shl("cr", 8 - chroma), 128)}`,
      ...eachColour(offsets, (offset) => add(grey, offset)),
      opaque.given,
    ],
    slice: luma + 2 * chroma,
  };
}

export const jpeg: Mechanism = (drawing) => {
  const [luma, chroma] = drawing.oneOf([
    [6, 5],
    [5, 5],
    [7, 4],
    [6, 4],
  ]);
  const factors = drawChromaFactors(drawing).map((real) => 4 * Math.round(real * 16384));
  return fullRange(luma, chroma, drawing.oneOf(CHROMA_CELLS), factors);
};

export const lifting: Mechanism = (drawing) => {
  const [luma, chroma] = drawing.oneOf([
    [6, 4],
    [6, 5],
    [7, 4],
    [5, 5],
  ]);
  const cell = drawing.oneOf(CHROMA_CELLS);
  const [half, step, top] = [1 << (chroma - 1), luma - chroma, topOf(luma)];
  const [first, second] = drawing.shuffled(["red", "blue"]);
  const alpha = drawAlpha(drawing, [0, 1, 3]);
  const wrapped = (name: string) => widened(and(name, top), luma);
  return {
    title: "Lifted YCoCg",
    about:
      "Screen codecs decorrelate colours by additions and shifts alone. Sums wrap around, so that chroma needs no extra bit.",
    samples: [sample("luma", luma), ...alpha.samples, sample("co", chroma, cell), sample("cg", chroma, cell)],
    formulas: [
      `u = (co - ${half}) * ${1 << step}`,
      `v = (cg - ${half}) * ${1 << step}`,
      "base = luma - (v >> 1)",
      "side = base - (u >> 1)",
      `green = widen((base + v) & ${top}, ${luma})`,
      `${first} = widen(side & ${top}, ${luma})`,
      `${second} = widen((side + u) & ${top}, ${luma})`,
      alpha.formula,
    ],
    given: [
      `u = ${shl(sub("co", half), step)}`,
      `v = ${shl(sub("cg", half), step)}`,
      `base = ${sub("luma", sar("v", 1))}`,
      `side = ${sub("base", sar("u", 1))}`,
      `green = ${wrapped(add("base", "v"))}`,
      `${first} = ${wrapped("side")}`,
      `${second} = ${wrapped(add("side", "u"))}`,
      alpha.given,
    ],
    slice: luma + 2 * chroma,
  };
};

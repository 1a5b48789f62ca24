import { times } from "../../machinery/families/drawing.js";
import { loop } from "../../machinery/families/emit.js";
import type { Mechanism } from "../format.js";
import { asLanes, declared, list, RGBA, table } from "./common.js";
import { COLUMNS, ROWS, SQUARES } from "./pixels.js";

/** Vector quantisation of mean, gain and shape. */
export const codebook: Mechanism = (drawing, tag) => {
  const cells = drawing.oneOf([SQUARES, SQUARES, ROWS, COLUMNS]);
  const [codeBits, gainBits, mirrorBits] = [
    drawing.between(5, 6),
    drawing.between(2, 3),
    drawing.between(1, 2),
  ];
  const meanBits = RGBA.map(({ lane }) => (lane < 3 ? drawing.between(4, 5) : 4));
  const drawPattern = () => {
    const three = times(3, () => drawing.between(-20, 20));
    return drawing.shuffled([...three, -(three[0] + three[1] + three[2]) || 0]);
  };
  const patterns = table(`PATTERNS${tag}`, times(1 << codeBits, drawPattern).flat());
  const gains = table(
    `GAINS${tag}`,
    times(4 << gainBits, (n) => 2 + 3 * (n >> 2) + drawing.between(0, 6)),
    4,
  );
  const ofCell = (name: string, width: number) => `bits(${name}, ${width} * cell, ${width})`;
  const perCell = [
    `code = ${ofCell("CODE", codeBits)}`,
    `gain = ${ofCell("GAIN", gainBits)}`,
    `mirror = ${ofCell("MIRROR", mirrorBits)}`,
    ...RGBA.map(
      ({ field, value, lane }) => `${value} = widen(${ofCell(field, meanBits[lane])}, ${meanBits[lane]})`,
    ),
  ];
  return {
    title: "a codebook of patterns",
    about:
      `Each ${cells.noun} has a mean colour, and one of ${1 << codeBits} patterns of four numbers, which MIRROR reorders. ` +
      "The pattern is scaled by a gain for each channel, and added to the mean.",
    fields: [
      RGBA.map(({ field, lane }) => list(field, 4 * meanBits[lane])),
      [list("CODE", 4 * codeBits)],
      [list("GAIN", 4 * gainBits)],
      [list("MIRROR", 4 * mirrorBits)],
    ],
    slice: Math.max(...meanBits) + codeBits + gainBits + mirrorBits,
    tables: [patterns, gains],
    perBlock: [],
    perPixel: [
      `cell = ${cells.cell}`,
      ...perCell,
      `detail = ${patterns.name}[4 * code + ((${cells.place}) ^ mirror)]`,
      ...RGBA.map(
        ({ name, value, lane }) =>
          `${name} = clamp(${value} + ((detail * ${gains.name}[4 * gain + ${lane}]) >> 3))`,
      ),
    ],
    given: loop(
      "cell",
      4,
      declared(perCell),
      "const mean = lanes(pack(r, g, b, a));",
      `const gains = v128.load64_zero(${gains.name}_LANES + 8 * gain);`,
      `const to = out + ${cells.start};`,
      cells.offsets.map((offset, n) => [
        `const detail${n} = splat(${patterns.name}[4 * code + (${n} ^ mirror)]);`,
        `storeColour(to + ${offset}, i16x8.add(mean, i16x8.shr_s(i16x8.mul(detail${n}, gains), 3)));`,
      ]),
    ),
    builtTables: [asLanes(gains, 1)],
  };
};

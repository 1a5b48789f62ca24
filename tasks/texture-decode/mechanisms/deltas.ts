import { times } from "../../machinery/families/drawing.js";
import { loop } from "../../machinery/families/emit.js";
import type { Mechanism } from "../format.js";
import { colourFields, declared, drawWeights, pair, RGB, steering, table } from "./common.js";
import { drawIndices, drawShapes } from "./pixels.js";

/** BC6H: endpoints as differences, mixed as small floats. */
export const deltas: Mechanism = (drawing, tag) => {
  const [baseBits, shapeBits] = [drawing.between(6, 8), drawing.between(1, 3)];
  const deltaBits = RGB.map(() => drawing.between(3, 4));
  const indices = drawIndices(drawing, tag, "I", 3);
  const weights = drawWeights(drawing, 8);
  const exponentBits = drawing.between(2, 3);
  const mantissaBits = 10 - exponentBits;
  const toByte = (v: string) => `unfloat(${v}, ${mantissaBits}) >> ${mantissaBits + (1 << exponentBits) - 9}`;
  const perBlock = times(4, (end) =>
    RGB.map(({ field, value, lane }) => {
      const sum = `(${field}0 + signed(${field}${end}, ${deltaBits[lane]})) & ${(1 << baseBits) - 1}`;
      return `${value}${end} = stretch(${end ? sum : `${field}0`}, ${baseBits})`;
    }),
  ).flat();
  const region = `SHAPES${tag}[16 * SHAPE + i]`;
  return {
    title: "differences and small floats",
    about:
      "SHAPE cuts the block into two regions. Only the first of their four endpoints is stored whole: the others are signed " +
      `differences from it, which wrap around. Endpoints are stretched to 10 bits and mixed, and the mix is read as a float with ${exponentBits} ` +
      "bits of exponent, so that dark shades get finer steps than bright ones.",
    fields: [
      [steering("SHAPE", shapeBits)],
      colourFields(RGB, 4, ({ lane }, end) => (end ? deltaBits[lane] : baseBits), drawing.coin()),
      indices.fields,
    ],
    scattered: true,
    slice: baseBits + 2 * Math.max(...deltaBits) + 3,
    tables: [
      table(`WEIGHTS${tag}`, weights),
      table(`SHAPES${tag}`, drawShapes(drawing, 1 << shapeBits, 2).flat()),
      ...indices.tables,
    ],
    perBlock,
    perPixel: [
      `region = ${region}`,
      ...indices.formulas,
      ...RGB.map(
        ({ value: v }) =>
          `${v} = mix(pick(region, ${v}0, ${v}2), pick(region, ${v}1, ${v}3), WEIGHTS${tag}[index])`,
      ),
      ...RGB.map(({ name, value }) => `${name} = ${toByte(value)}`),
      "alpha = 255",
    ],
    given: [
      declared(perBlock),
      times(4, (n) => `const end${n} = wideLanes(r${n}, g${n}, b${n});`),
      times(8, (n) => {
        const [first, both] = [2 * (n >> 2), pair(weights[2 * (n & 3)], weights[2 * (n & 3) + 1])];
        return `v128.store(SCRATCH + ${16 * n}, mixLanes(end${first}, end${first + 1}, ${both}));`;
      }),
      loop(
        "i",
        16,
        declared(indices.formulas),
        `const entry = SCRATCH + 64 * ${region} + 8 * index;`,
        RGB.map(
          ({ name, lane }) => `const ${name}: i32 = load<u8>(BYTE_OF${tag} + load<u16>(entry, ${2 * lane}));`,
        ),
        "store<i32>(out + 4 * i, pack(red, green, blue, 255));",
      ),
    ],
    builtTables: [
      {
        name: `BYTE_OF${tag}`,
        about: "The byte that each 10-bit float stands for.",
        bytes: 1024,
        fill: loop("v", 1024, `store<u8>(BYTE_OF${tag} + v, ${toByte("v")});`),
      },
    ],
  };
};

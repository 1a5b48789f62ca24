import { loop } from "../../machinery/families/emit.js";
import type { Mechanism } from "../format.js";
import { declared, list, RGB } from "./common.js";
import { COLUMNS, drawIndices, ROWS, SQUARES } from "./pixels.js";

const CIRCLE = 1536;

/** Smith's hexcone of hue, saturation and value. */
export const hues: Mechanism = (drawing, tag) => {
  const indices = drawIndices(drawing, tag, "I", 2);
  const cells = drawing.oneOf([SQUARES, ROWS, COLUMNS]);
  const [hueBits, valueBits] = [drawing.between(5, 6), drawing.between(3, 4)];
  const turn = drawing.between(14, 45);
  const hue = `hue = ${CIRCLE >> hueBits} * HUE + ${turn} * signed(TURN, 3) * index`;
  const ramps = RGB.flatMap(({ value, lane }) => [
    `${value}h = mod(hue + ${CIRCLE + [1280, 768, 256][lane]}, ${CIRCLE})`,
    `${value} = clamp(min(${value}h, 1024 - ${value}h))`,
  ]);
  const shades = [
    `s = widen(bits(S, 3 * (${cells.cell}), 3), 3)`,
    `v = widen(bits(V, ${valueBits} * i, ${valueBits}), ${valueBits})`,
  ];
  return {
    title: "hue, saturation and value",
    about:
      `Painted art keeps its hue while its light changes. Four hues lie on an arc of a circle of ${CIRCLE} steps. Each pixel takes ` +
      `one of them and has a value of its own, and each ${cells.noun} has a saturation.`,
    fields: [
      [
        { name: "HUE", width: hueBits },
        { name: "TURN", width: 3 },
      ],
      indices.fields,
      [list("S", 12)],
      [list("V", 16 * valueBits)],
    ],
    slice: hueBits + valueBits + 8,
    tables: indices.tables,
    perBlock: [],
    perPixel: [
      ...indices.formulas,
      hue,
      ...ramps,
      ...shades,
      ...RGB.map(({ name, value }) => `${name} = v - div(v * s * ${value} + 32512, 65025)`),
      "alpha = 255",
    ],
    given: [
      loop(
        "index",
        4,
        declared([hue, ...ramps]),
        "v128.store(SCRATCH + 16 * index, f32x4.convert_i32x4_s(i32x4(r, g, b, 0)));",
      ),
      "// Every product is below 2^24, so floats hold it exactly.",
      loop(
        "i",
        16,
        declared([
          "x = i & 3",
          "y = i >> 2",
          ...indices.formulas,
          ...shades,
          "product = f32x4.mul(v128.load(SCRATCH + 16 * index), f32x4.splat(f32(v * s)))",
          "less = f32x4.div(f32x4.add(product, f32x4.splat(32512)), f32x4.splat(65025))",
          "colour = i32x4.sub(i32x4.splat(v), i32x4.trunc_sat_f32x4_s(less))",
        ]),
        "storeWideColour(out + 4 * i, i32x4.replace_lane(colour, 3, 255));",
      ),
    ],
  };
};

import { times } from "../../machinery/families/drawing.js";
import { loop } from "../../machinery/families/emit.js";
import type { Mechanism } from "../format.js";
import { colourFields, declared, list, packed, pair, RGBA, steering, table, widened } from "./common.js";
import { drawIndices } from "./pixels.js";

const SLOPES = [
  [0, 21, 43, 64],
  [8, 24, 40, 56],
  [0, 16, 32, 48],
];

/** PVRTC: two coarse images, and a choice between them for each pixel. */
export const modulation: Mechanism = (drawing, tag) => {
  const widths = drawing.shuffled([4, 3]);
  const colours = colourFields(RGBA, 4, (_, colour) => widths[colour >> 1], drawing.coin());
  const indices = drawIndices(drawing, tag, "M", 2);
  const slope = drawing.oneOf(SLOPES);
  const [near, hole] = [drawing.oneOf([16, 20, 24]), drawing.between(1, 2)];
  const [SLOPE, WEIGHTS] = [`SLOPE${tag}`, `WEIGHTS${tag}`];
  const axes = drawing.shuffled(["x", "y"]);
  const weight = `${WEIGHTS}[4 * PUNCH + index]`;
  const isHole = `PUNCH & one(index == ${hole}) & bits(HOLES, i, 1)`;
  const image = (v: string, n: number) => `mix(${v}${2 * n}, ${v}${2 * n + 1}, ${SLOPE}[${axes[n]}])`;
  const mixed = (v: string) => `mix(${image(v, 0)}, ${image(v, 1)}, w)`;
  return {
    title: "two modulated gradients",
    about:
      `Colours 0 and 1 make a gradient along ${axes[0]}, and colours 2 and 3 one along ${axes[1]}. A pixel's index mixes the two gradients. ` +
      `With PUNCH, the weights differ, and index ${hole} makes a pixel transparent if its bit of HOLES is set.`,
    fields: [[steering("PUNCH", 1)], colours, indices.fields, [list("HOLES", 16)]],
    slice: 17,
    tables: [
      table(SLOPE, slope),
      table(WEIGHTS, [0, near, 64 - near, 64, 0, 32, 32, 64], 4),
      ...indices.tables,
    ],
    perBlock: widened(colours),
    perPixel: [
      ...indices.formulas,
      `w = ${weight}`,
      ...RGBA.map(
        ({ name, value, lane }) =>
          `${name} = ${lane < 3 ? mixed(value) : `pick(${isHole}, ${mixed(value)}, 0)`}`,
      ),
    ],
    given: [
      declared(widened(colours)),
      times(4, (end) => `const end${end} = lanes(${packed(RGBA, end)});`),
      times(4, (n) => {
        const both = pair(slope[2 * (n & 1)], slope[2 * (n & 1) + 1]);
        return `v128.store(SCRATCH + ${16 * n}, mixLanes(end${n & 2}, end${(n & 2) + 1}, ${both}));`;
      }),
      loop(
        "i",
        16,
        declared(["x = i & 3", "y = i >> 2", ...indices.formulas]),
        `const first = v128.load64_zero(SCRATCH + 8 * ${axes[0]});`,
        `const second = v128.load64_zero(SCRATCH + 8 * ${axes[1]}, 32);`,
        `const colour = mixLanes(first, second, splat(${weight}));`,
        `const kept = select<i32>(0xffffff, -1, ${isHole});`,
        "store<i32>(out + 4 * i, i32x4.extract_lane(i8x16.narrow_i16x8_u(colour, colour), 0) & kept);",
      ),
    ],
  };
};

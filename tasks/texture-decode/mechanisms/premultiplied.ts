import { times } from "../../machinery/families/drawing.js";
import { loop } from "../../machinery/families/emit.js";
import type { Mechanism } from "../format.js";
import {
  colourFields,
  declared,
  drawWeights,
  list,
  packed,
  RGB,
  storeMixes,
  table,
  widened,
} from "./common.js";
import { drawIndices } from "./pixels.js";

/** DXT2 and DXT4, decoded to straight alpha. */
export const premultiplied: Mechanism = (drawing, tag) => {
  const indices = drawIndices(drawing, tag, "I", 2);
  const colours = colourFields(RGB, 2, () => 4, drawing.coin());
  const [weights, alphaWeights] = ["", "ALPHA_"].map((of) =>
    table(`${of}WEIGHTS${tag}`, drawWeights(drawing, 4)),
  );
  const alphaStep = drawing.between(24, 32);
  const perBlock = [...widened(colours), ...times(2, (n) => `a${n} = 255 - ${alphaStep} * A${n}`)];
  const rounds = drawing.coin();
  return {
    title: "premultiplied colour",
    about:
      "Colour is stored multiplied by alpha, which filters without fringes, and is divided by it again here. Each pixel has one " +
      "index for its colour and one for its alpha, which is never 0.",
    fields: [colours, times(2, (n) => ({ name: `A${n}`, width: 3 })), indices.fields, [list("AI", 32)]],
    slice: 18,
    tables: [weights, alphaWeights, ...indices.tables],
    perBlock,
    perPixel: [
      ...indices.formulas,
      `alpha = mix(a0, a1, ${alphaWeights.name}[bits(AI, 2 * i, 2)])`,
      ...RGB.map(
        ({ name, value: v }) =>
          `${name} = min(div(255 * mix(${v}0, ${v}1, ${weights.name}[index])${rounds ? " + (alpha >> 1)" : ""}, alpha), 255)`,
      ),
    ],
    given: [
      declared([...perBlock, ...times(2, (n) => `end${n} = lanes(${packed(RGB, n)})`)]),
      storeMixes(0, "end0", "end1", weights.values),
      alphaWeights.values.map((weight, n) => `store<u8>(SCRATCH + ${16 + n}, mix(a0, a1, ${weight}));`),
      loop(
        "i",
        16,
        declared([
          ...indices.formulas,
          "alpha = i32(load<u8>(SCRATCH + bits(AI, 2 * i, 2), 16))",
          "colour = i32x4.min_u(i32x4.extend_low_i16x8_u(v128.load8x8_u(SCRATCH + 4 * index)), i32x4.splat(alpha))",
          `scaled = i32x4.add(i32x4.mul(colour, i32x4.splat(255)), i32x4.splat(${rounds ? "alpha >> 1" : 0}))`,
          `straight = i32x4.shr_u(i32x4.mul(scaled, v128.load32_splat(RECIPROCALS${tag} + 4 * alpha)), 24)`,
        ]),
        "storeWideColour(out + 4 * i, i32x4.replace_lane(straight, 3, alpha));",
      ),
    ],
    builtTables: [
      {
        name: `RECIPROCALS${tag}`,
        about: "2^24 / alpha, rounded up, which divides any 16-bit number exactly.",
        bytes: 1024,
        fill: loop("n", 255, `store<i32>(RECIPROCALS${tag} + 4 * n, (1 << 24) / (n + 1) + 1, 4);`),
      },
    ],
  };
};

import { times } from "../../machinery/families/drawing.js";
import { loop } from "../../machinery/families/emit.js";
import type { Mechanism } from "../format.js";
import {
  colourFields,
  declared,
  drawRising,
  drawWeights,
  list,
  packed,
  RGB,
  storeMixes,
  table,
  widened,
} from "./common.js";
import { drawIndices } from "./pixels.js";

/** RGBM and RGBE light maps, shown through Reinhard's tone curve and a gamma of 2. */
export const exposure: Mechanism = (drawing, tag) => {
  const [indexBits, stopBits] = drawing.shuffled([2, 3]);
  const indices = drawIndices(drawing, tag, "I", indexBits);
  const widths = drawing.shuffled([5, 5, drawing.between(4, 5)]);
  const colours = colourFields(RGB, 2, ({ lane }) => widths[lane], drawing.coin());
  const weights = table(`WEIGHTS${tag}`, drawWeights(drawing, 1 << indexBits));
  const gains = table(`GAINS${tag}`, drawRising(drawing, 7 + (1 << stopBits), drawing.between(1, 3), 22));
  const knee = drawing.between(900, 2400);
  const tone = (light: string) => `root(div(65025 * ${light}, ${light} + ${knee}))`;
  const stop = `stop = BASE + bits(STOPS, ${stopBits} * i, ${stopBits})`;
  return {
    title: "exposed light",
    about:
      "A light map spans more brightness than a screen shows. Each pixel mixes two colours, and has a gain that its channels share. " +
      "A tone curve and a square root then bring the light into a byte.",
    fields: [colours, indices.fields, [{ name: "BASE", width: 3 }], [list("STOPS", 16 * stopBits)]],
    slice: 18,
    tables: [weights, gains, ...indices.tables],
    perBlock: widened(colours),
    perPixel: [
      ...indices.formulas,
      stop,
      ...RGB.flatMap(({ name, value: v }) => [
        `${v} = mix(${v}0, ${v}1, ${weights.name}[index]) * ${gains.name}[stop]`,
        `${name} = ${tone(v)}`,
      ]),
      "alpha = 255",
    ],
    given: [
      declared([...widened(colours), ...times(2, (n) => `end${n} = lanes(${packed(RGB, n)})`)]),
      storeMixes(0, "end0", "end1", weights.values),
      loop(
        "i",
        16,
        declared([...indices.formulas, stop]),
        RGB.map(
          ({ value, lane }) =>
            `const ${value} = load<u8>(256 * stop + i32(load<u8>(SCRATCH + 4 * index, ${lane})), TONES${tag});`,
        ),
        "store<i32>(out + 4 * i, pack(r, g, b, 255));",
      ),
    ],
    builtTables: [
      {
        name: `TONES${tag}`,
        about: "The tone curve, by stop and mixed value.",
        bytes: 256 * gains.values.length,
        fill: loop(
          "n",
          256 * gains.values.length,
          `const light = (n & 255) * ${gains.name}[n >> 8];`,
          `store<u8>(TONES${tag} + n, ${tone("light")});`,
        ),
      },
    ],
  };
};

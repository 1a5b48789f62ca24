import { times } from "../../machinery/families/drawing.js";
import { loop } from "../../machinery/families/emit.js";
import type { Mechanism } from "../format.js";
import { asLanes, colourFields, declared, packed, perPixelTable, RGB, table, widened } from "./common.js";

/** The planar mode of ETC2, with an ordered dither. */
export const plane: Mechanism = (drawing, tag) => {
  const widths = drawing.shuffled([5, 6, drawing.between(5, 6)]);
  const colours = colourFields(RGB, 3, ({ lane }, colour) => (colour ? widths[lane] : 6), drawing.coin());
  const [thresholds, strength] = [drawing.shuffled([0, 1, 2, 3]), drawing.between(1, 4)];
  const threshold = (x: number, y: number) => thresholds[(x & 1) + 2 * (y & 1)];
  const dither = table(
    `DITHER${tag}`,
    perPixelTable((x, y) => strength * (threshold(x, y) - 1) + (threshold(x >> 1, y >> 1) >> 1)),
  );
  const [across, down] = drawing.shuffled([1, 2]);
  return {
    title: "a plane of colour",
    about:
      `For slow gradients, which indices would break into bands. Colour 0 lies at pixel 0, colour ${across} four pixels to its right, and ` +
      `colour ${down} four pixels below it. Each pixel lies on the plane through them, with a fixed dither.`,
    fields: [colours],
    scattered: true,
    slice: 18,
    tables: [dither],
    perBlock: widened(colours),
    perPixel: RGB.map(
      ({ name, value: v }) =>
        `${name} = clamp((4 * ${v}0 + x * (${v}${across} - ${v}0) + y * (${v}${down} - ${v}0) + ${dither.name}[i]) >> 2)`,
    ),
    given: [
      declared(widened(colours)),
      `const origin = lanes(${packed(RGB, 0)});`,
      `const across = i16x8.sub(lanes(${packed(RGB, across)}), origin);`,
      `const down = i16x8.sub(lanes(${packed(RGB, down)}), origin);`,
      "let left = i16x8.add(i16x8.shl(origin, 2), i16x8.mul(across, i16x8(0, 0, 0, 0, 1, 1, 1, 1)));",
      loop(
        "y",
        4,
        "const right = i16x8.add(left, i16x8.shl(across, 1));",
        times(2, (n) => {
          const dithered = `i16x8.add(${n ? "right" : "left"}, v128.load(${dither.name}_LANES + 32 * y, ${16 * n}))`;
          return `const pair${n} = i16x8.shr_s(${dithered}, 2);`;
        }),
        "storeColours(out + 16 * y, pair0, pair1);",
        "left = i16x8.add(left, down);",
      ),
    ],
    builtTables: [asLanes(dither, 4)],
  };
};

import { times } from "../../machinery/families/drawing.js";
import { loop } from "../../machinery/families/emit.js";
import type { Mechanism } from "../format.js";
import { declared, drawRising, list, table } from "./common.js";
import { COLUMNS, drawOrder, ROWS, SQUARES } from "./pixels.js";

/** Normal maps, as stored in BC5 and EAC RG11. */
export const normals: Mechanism = (drawing, tag) => {
  const widths = drawing.shuffled([2, 3]);
  const axes = ["U", "V"].map((name, n) => ({ name, value: name.toLowerCase(), width: widths[n] }));
  const spreads = table(`SPREADS${tag}`, drawRising(drawing, 4, drawing.between(1, 3), 90));
  const { place, tables } = drawOrder(drawing, tag);
  const [cells, glossBits] = [drawing.oneOf([SQUARES, ROWS, COLUMNS]), drawing.between(4, 6)];
  const level = ({ name, width }: (typeof axes)[number], index: string | number) =>
    `clamp(widen(${name}B, 4) + ${spreads.name}[${name}S] * (2 * ${index} - ${(1 << width) - 1}))`;
  const indexOf = ({ name, width }: (typeof axes)[number]) => `bits(${name}I, ${width} * k, ${width})`;
  const rest = [
    "du = 2 * u - 255",
    "dv = 2 * v - 255",
    "blue = 128 + (root(max(65025 - du * du - dv * dv, 0)) >> 1)",
    `alpha = widen(bits(GLOSS, ${glossBits} * (${cells.cell}), ${glossBits}), ${glossBits})`,
  ];
  return {
    title: "unit normals",
    about:
      "A normal has length one, so two of its coordinates give the third. Red and green each have a centre, a spread and an index " +
      `for each pixel, and blue is worked out from them. Alpha holds the gloss of each ${cells.noun}.`,
    fields: [
      ...axes.flatMap(({ name, width }) => [
        [
          { name: `${name}B`, width: 4 },
          { name: `${name}S`, width: 2 },
        ],
        [list(`${name}I`, 16 * width)],
      ]),
      [list("GLOSS", 4 * glossBits)],
    ],
    slice: 17,
    tables: [spreads, ...tables],
    perBlock: [],
    perPixel: [
      `k = ${place}`,
      ...axes.map((axis) => `${axis.value} = ${level(axis, indexOf(axis))}`),
      "red = u",
      "green = v",
      ...rest,
    ],
    given: [
      axes.map((axis, n) =>
        times(1 << axis.width, (index) => `store<u8>(SCRATCH + ${8 * n + index}, ${level(axis, index)});`),
      ),
      loop(
        "i",
        16,
        declared([
          "x = i & 3",
          "y = i >> 2",
          `k = ${place}`,
          ...axes.map((axis, n) => `${axis.value} = i32(load<u8>(SCRATCH + ${indexOf(axis)}, ${8 * n}))`),
          ...rest,
        ]),
        "store<i32>(out + 4 * i, pack(u, v, blue, alpha));",
      ),
    ],
  };
};

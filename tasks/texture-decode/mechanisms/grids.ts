import { type Drawing, times } from "../../machinery/families/drawing.js";
import { loop } from "../../machinery/families/emit.js";
import type { Mechanism } from "../format.js";
import {
  colourFields,
  declared,
  drawWeights,
  list,
  packed,
  RGBA,
  steering,
  table,
  widened,
} from "./common.js";

/** Columns, rows, and the bits of a weight. */
const SPARSE_BOTH_WAYS = [
  [3, 3, 2],
  [3, 2, 2],
  [2, 3, 2],
];
const SPARSE_ONE_WAY = [
  [4, 3, 3],
  [3, 4, 3],
  [4, 2, 3],
  [2, 4, 3],
  [4, 3, 4],
  [3, 4, 4],
];

function drawGrid(drawing: Drawing, tag: string, n: number, sizes: number[][]) {
  const [columns, rows, width] = drawing.oneOf(sizes);
  const [G, LEVELS, SHARES] = [`W${n}`, `LEVELS${n}${tag}`, `SHARES${n}${tag}`];
  const along = (axis: string, points: number) => `div(${16 * (points - 1)} * ${axis} + 1, 3)`;
  const at = (column: string, row: string) =>
    `${LEVELS}[bits(${G}, ${width} * (${columns} * (${row} >> 4) + (${column} >> 4)), ${width})]`;
  const [u, v] = [`u${n}`, `v${n}`];
  const across = (row: string) => `between(${at(u, row)}, ${at(`(${u} + 15)`, row)}, ${u} & 15)`;
  return {
    size: `${columns} × ${rows}`,
    field: list(G, columns * rows * width),
    slice: width * (columns < 4 ? 2 : 1) * (rows < 4 ? 2 : 1),
    levels: table(LEVELS, drawWeights(drawing, 1 << width)),
    formulas: [
      `${u} = ${along("x", columns)}`,
      `${v} = ${along("y", rows)}`,
      `above${n} = ${across(v)}`,
      `below${n} = ${across(`(${v} + 15)`)}`,
      `w${n} = (between(above${n}, below${n}, ${v} & 15) + 128) >> 8`,
    ],
    infill: `infill(SCRATCH + ${32 * n}, ${G}, ${columns * rows}, ${width}, ${LEVELS}, ${SHARES});`,
    shares: {
      name: SHARES,
      about: "For each point of a grid, its share of each pixel, in 256ths.",
      bytes: 32 * columns * rows,
      fill: loop(
        "point",
        columns * rows,
        loop(
          "i",
          16,
          `const across = max(0, 16 - abs(${along("(i & 3)", columns)} - 16 * (point % ${columns})));`,
          `const down = max(0, 16 - abs(${along("(i >> 2)", rows)} - 16 * (point / ${columns})));`,
          `store<u16>(${SHARES} + 32 * point + 2 * i, across * down);`,
        ),
      ),
    },
  };
}

/** ASTC's weight grids, on two planes. */
export const grids: Mechanism = (drawing, tag) => {
  const kinds = drawing.shuffled([drawing.oneOf([SPARSE_BOTH_WAYS, SPARSE_ONE_WAY]), SPARSE_ONE_WAY]);
  const planes = kinds.map((sizes, n) => drawGrid(drawing, tag, n, sizes));
  const colourBits = drawing.between(4, 5);
  const colours = colourFields(RGBA, 2, () => colourBits, drawing.coin());
  const apartBits = drawing.between(1, 2);
  const apart = table(`APART${tag}`, drawing.shuffled([0, 1, 2, 3]).slice(0, 1 << apartBits));
  const perBlock = [...widened(colours), `apart = ${apart.name}[PLANE]`];
  return {
    title: "upsampled grids of weights",
    about:
      `Smooth blocks need fewer weights than pixels. W0 is a grid of ${planes[0].size} weights, row by row, and W1 one of ${planes[1].size}. ` +
      "Each is stretched over the block bilinearly, in sixteenths. W1 mixes the channel that PLANE names, and W0 the other three.",
    fields: [[steering("PLANE", apartBits)], colours, ...planes.map(({ field }) => [field])],
    slice: 2 * colourBits + Math.max(...planes.map(({ slice }) => slice)),
    tables: [apart, ...planes.map(({ levels }) => levels)],
    perBlock,
    perPixel: [
      ...planes.flatMap(({ formulas }) => formulas),
      ...RGBA.map(
        ({ name, value, lane }) => `${name} = mix(${value}0, ${value}1, pick(one(apart == ${lane}), w0, w1))`,
      ),
    ],
    given: [
      declared(perBlock),
      times(2, (end) => `const end${end} = lanes(${packed(RGBA, end)});`),
      planes.map(({ infill }) => infill),
      "const isApart = i64x2.splat(u64(0xffff) << u64(16 * apart));",
      loop(
        "i",
        16,
        "const first = v128.load16_splat(SCRATCH + 2 * i);",
        "const second = v128.load16_splat(SCRATCH + 2 * i, 32);",
        "storeColour(out + 4 * i, mixLanes(end0, end1, v128.bitselect(second, first, isApart)));",
      ),
    ],
    builtTables: planes.map(({ shares }) => shares),
  };
};

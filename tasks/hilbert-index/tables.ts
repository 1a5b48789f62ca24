import { type Regions, tableCode } from "../machinery/generated.js";

/** An orientation is a set of these two symmetries. They commute, so orientations compose by exclusive or. */
const TRANSPOSE = 1;
const HALF_TURN = 2;
const ORIENTATIONS = 4;
const ORIENTATION_SHIFT = 14;

interface Cell {
  x: number;
  y: number;
  orientation: number;
}

/** In the order that a curve of orientation 0 visits them. */
const QUADRANTS: Cell[] = [
  { x: 0, y: 0, orientation: TRANSPOSE },
  { x: 0, y: 1, orientation: 0 },
  { x: 1, y: 1, orientation: 0 },
  { x: 1, y: 0, orientation: TRANSPOSE | HALF_TURN },
];

function split(cell: Cell): Cell[] {
  const turn = cell.orientation & HALF_TURN ? 1 : 0;
  return QUADRANTS.map(({ x, y, orientation }) => {
    const [right, up] = cell.orientation & TRANSPOSE ? [y, x] : [x, y];
    return {
      x: 2 * cell.x + (right ^ turn),
      y: 2 * cell.y + (up ^ turn),
      orientation: cell.orientation ^ orientation,
    };
  });
}

/** The entry of each cell, row by row, found by walking along the curve. */
function entries(levels: number, orientation: number): number[] {
  let walk: Cell[] = [{ x: 0, y: 0, orientation }];
  for (let level = 0; level < levels; level++) walk = walk.flatMap(split);
  const table: number[] = [];
  for (const [position, cell] of walk.entries()) {
    table[(cell.y << levels) | cell.x] = (cell.orientation << ORIENTATION_SHIFT) | position;
  }
  return table;
}

export function generate(): Regions {
  const oriented = Array.from({ length: ORIENTATIONS }, (_, orientation) => entries(5, orientation));
  const interleaved = oriented[0].flatMap((_, cell) => oriented.map((table) => table[cell]));
  return {
    "v1/given.ts": [
      "// Bit 0 of an orientation exchanges x and y, and bit 1 complements both. The top level has neither.",
      "// At index y * 64 + x.",
      tableCode("SIX_LEVELS", "u16", entries(6, 0)),
      "// At index (y * 32 + x) * 4 + orientation.",
      tableCode("FIVE_LEVELS", "u16", interleaved),
    ].join("\n"),
  };
}

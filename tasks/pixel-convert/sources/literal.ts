import { braced, helpersUsedBy, loop, paragraphs } from "../../machinery/families/emit.js";
import {
  COLUMNS,
  type Format,
  hasReserved,
  type Mode,
  type Placed,
  type Plane,
  piecesOf,
  type Reading,
  ROWS,
  strideOf,
  topOf,
  usedReadingsOf,
} from "../format.js";
import { declarationsFor, declared } from "./notation.js";

const READERS: Record<string, string> = {
  twiddled: `@inline function twiddled(x: i32, y: i32): i32 {
  return (x & 1) | ((y & 1) << 1) | ((x & 2) << 1) | ((y & 2) << 2) | ((x & 4) << 2);
}`,
  littleEndian: `@inline function littleEndian(plane: usize, at: i32, width: i32): i32 {
  return (i32(load<u16>(plane + (at >> 3))) >> (at & 7)) & ((1 << width) - 1);
}`,
  bigEndian: `@inline function bigEndian(plane: usize, at: i32, width: i32): i32 {
  const word = (i32(load<u8>(plane + (at >> 3))) << 8) | i32(load<u8>(plane + (at >> 3), 1));
  return (word >> (16 - width - (at & 7))) & ((1 << width) - 1);
}`,
  sliced: `@inline function sliced(plane: usize, record: i32, width: i32, rowStep: i32, bitStep: i32): i32 {
  let value = 0;
  for (let bit = 0; bit < width; bit++) {
    value |= ((i32(load<u8>(plane + rowStep * (record >> 3) + bitStep * bit)) >> (7 - (record & 7))) & 1) << bit;
  }
  return value;
}`,
};

const grouped = (formula: string) => (/^\w+$/.test(formula) ? formula : `(${formula})`);

function recordOf({ cell: [columns, rows], order }: Plane, { x, y }: Reading): string {
  if (order === "twiddled") return `twiddled(${x}, ${y})`;
  const cellOf = (formula: string, size: number) =>
    size === 1 ? grouped(formula) : `(${grouped(formula)} >> ${31 - Math.clz32(size)})`;
  return `(${COLUMNS / columns} * ${cellOf(order === "bottom-up" ? `${ROWS - 1} - ${grouped(y)}` : y, rows)} + ${cellOf(x, columns)})`;
}

function pieceAt({ plane, offset, width }: Placed, reading: Reading): string {
  const [start, stride, record] = [`block + ${plane.start}`, strideOf(plane), recordOf(plane, reading)];
  if (stride === 8 && width === 8) return `i32(load<u8>(${start} + ${record}))`;
  return {
    "little-endian": `littleEndian(${start}, ${stride} * ${record} + ${offset}, ${width})`,
    "big-endian": `bigEndian(${start}, ${stride} * ${record} + ${stride - offset - width}, ${width})`,
    "bit planes": `sliced(${start}, ${record}, ${width}, 1, ${ROWS})`,
    "bit rows": `sliced(${start}, ${record}, ${width}, ${stride}, 1)`,
  }[plane.packing];
}

function converter({ name, conversion, planes }: Mode, target: string[]) {
  const reads = usedReadingsOf(conversion).map((reading) => {
    const pieces = piecesOf(planes, reading.sample).map((piece) =>
      piece.low ? `(${pieceAt(piece, reading)} << ${piece.low})` : pieceAt(piece, reading),
    );
    return `${reading.name} = ${pieces.join(" | ")}`;
  });
  return [
    `// ${conversion.title}.`,
    braced(
      `function ${name}(block: usize, out: usize): void`,
      loop(
        "pixel",
        COLUMNS * ROWS,
        declared([
          "x = pixel & 7",
          "y = pixel >> 3",
          ...reads,
          ...(conversion.ofPosition ?? []),
          ...conversion.formulas,
        ]),
        target.map((channel, n) => `store<u8>(out + 4 * pixel, ${channel}, ${n});`),
      ),
    ),
  ];
}

/** The spec's formulas as they stand, run for each pixel. It is both the oracle and the plain start. */
export function literalSource(format: Format): string {
  const { modes, modeBits, target } = format;
  const converters = modes.map((mode) => converter(mode, target));
  return paragraphs(
    "// The formulas of the spec, run for each pixel.",
    ...declarationsFor(
      converters,
      modes.flatMap(({ conversion }) => conversion.tables ?? []),
    ),
    ...helpersUsedBy(converters, READERS),
    ...converters,
    braced(
      "export function run(block: usize, out: usize): void",
      modeBits > 0 && `const mode = load<u8>(block) & ${topOf(modeBits)};`,
      modes.map(({ name }, n) => `${modeBits > 0 ? `if (mode == ${n}) ` : ""}${name}(block, out);`),
      hasReserved(format) &&
        braced(
          `if (mode >= ${modes.length})`,
          loop("pixel", COLUMNS * ROWS, "store<u32>(out + 4 * pixel, 0);"),
        ),
    ),
  );
}

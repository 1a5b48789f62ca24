import { sum, times } from "../../machinery/families/drawing.js";
import { type Code, fenced, markdownTable, paragraphs } from "../../machinery/families/emit.js";
import {
  bytesOf,
  COLUMNS,
  type Format,
  hasReserved,
  type Mode,
  type Order,
  type Packing,
  type Plane,
  piecesOf,
  placeOf,
  ROWS,
  recordAt,
  strideOf,
  TILE,
  usedReadingsOf,
} from "../format.js";
import { evaluate, notionsUsedBy } from "./notation.js";

const STORAGE: Record<Packing | Order, string> = {
  "little-endian": "the plane is one little-endian number, and bit j of record n is its bit w × n + j",
  "big-endian":
    "records follow one another, each from its top bit down, and fill each byte from its top bit down",
  "bit planes": "bit j of record n is bit `7 - (n & 7)` of the plane's byte `4 * j + (n >> 3)`",
  "bit rows": "bit j of record n is bit `7 - (n & 7)` of the plane's byte `w * (n >> 3) + j`",
  rows: "records run from left to right, and then from the top row of cells down",
  "bottom-up": "records run from left to right, and then from the bottom row of cells up",
  twiddled:
    "the bits of a record's number are, from the lowest: bit 0 of x, bit 0 of y, bit 1 of x, bit 1 of y, bit 2 of x",
};

const EXAMPLE = { x: 5, y: 2 };

const hex = (bytes: number[]) => bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("");
const exampleOf = ({ inputBytes }: Format) => times(inputBytes, (n) => ((n * (37 * n + 411)) >> 1) & 255);

function planeRow(plane: Plane, planes: Plane[]): string[] {
  const pieces = plane.pieces.map(({ sample, low, width }) => {
    if (!sample) return `unused: ${width}`;
    return piecesOf(planes, sample).length > 1
      ? `\`${sample}\` from its bit ${low}: ${width}`
      : `\`${sample}\`: ${width}`;
  });
  const cell = plane.cell === TILE ? "the tile" : plane.cell.join(" × ");
  return [
    `${plane.start} to ${plane.start + bytesOf(plane) - 1}`,
    cell,
    `${strideOf(plane)}`,
    pieces.join(", "),
    plane.packing,
    plane.order,
  ];
}

function workedExample({ conversion, planes }: Mode, format: Format): string {
  const block = exampleOf(format);
  const values = usedReadingsOf(conversion).map(({ name, sample, x, y }): [string, number] => {
    const bits = piecesOf(planes, sample).flatMap(({ plane, offset, low, width }) =>
      times(width, (bit) => {
        const place = placeOf(
          plane,
          recordAt(plane, evaluate(x, EXAMPLE), evaluate(y, EXAMPLE)),
          offset + bit,
        );
        return ((block[place >> 3] >> (place & 7)) & 1) << (low + bit);
      }),
    );
    return [name, sum(bits)];
  });
  const { ofPosition = [], formulas, tables } = conversion;
  const known = { ...EXAMPLE, ...Object.fromEntries(values) };
  const pixel = format.target.map((channel) =>
    evaluate(channel, known, [...ofPosition, ...formulas], tables),
  );
  return `In the example, ${values.map(([name, value]) => `\`${name}\` is ${value}`).join(", ")}, and the pixel's bytes are \`${hex(pixel)}\`.`;
}

function section(mode: Mode, index: number, format: Format): Code[] {
  const { title, about, tables = [], neighbours = [], ofPosition = [], formulas } = mode.conversion;
  return [
    `### ${format.modeBits > 0 ? `Mode ${index}: ` : ""}${title}`,
    about,
    markdownTable(
      ["Bytes", "Cell", "w", "A record's fields and their bits, from the lowest", "Packing", "Order"],
      mode.planes.map((plane) => planeRow(plane, mode.planes)),
    ),
    fenced([
      tables.map(({ name, values }) => `${name} = [${values.join(", ")}]`),
      neighbours.map(({ name, sample, x, y }) => `${name} = ${sample} of the pixel (${x}, ${y})`),
      ofPosition,
      formulas,
    ]),
    workedExample(mode, format),
  ];
}

export function specOf(format: Format): string {
  const { introduction, inputBytes, modeBits, modes, target } = format;
  const used = new Set<string>(
    modes.flatMap(({ planes }) => planes.flatMap(({ packing, order }) => [packing, order])),
  );
  const formulas = modes.map(({ conversion }) => [
    conversion.formulas,
    conversion.ofPosition ?? [],
    (conversion.neighbours ?? []).map(({ x, y }) => [x, y]),
  ]);
  return paragraphs(
    introduction,
    [
      `A block of ${inputBytes} bytes holds a tile of ${COLUMNS} × ${ROWS} pixels. The pixel (x, y) is in column x and row y, counted from 0 at the top left.`,
      `Its four bytes go to \`out + 4 * (8 * y + x)\`, in the order ${target.join(", ")}.`,
      modeBits > 0 &&
        `The **mode** is \`byte 0 & ${(1 << modeBits) - 1}\`. Bits that a mode does not use may hold anything, and are ignored.`,
      hasReserved(format) &&
        `A mode of ${modes.length} or more is reserved, and gives ${4 * COLUMNS * ROWS} zero bytes.`,
    ],
    "### Planes",
    "Samples are unsigned, and lie in **planes**. A plane cuts the tile into **cells** of some columns × rows, and has one **record** of w bits for each. All pixels of a cell share the samples of its record. A plane's order numbers its records from 0, and its packing places their bits:",
    Object.entries(STORAGE).map(([name, meaning]) => used.has(name) && `- **${name}**: ${meaning}.`),
    "### Notation",
    "Formulas are worked for each pixel, on whole numbers that never overflow. Operators are C's, and `>>` rounds down, below 0 too. Tables count from 0.",
    notionsUsedBy(formulas).map(
      ([name, { parameters, meaning }]) => `- \`${name}(${parameters.join(", ")})\` is ${meaning}.`,
    ),
    `**The example** is the pixel (${EXAMPLE.x}, ${EXAMPLE.y}) of this block${modeBits > 0 ? ", with byte 0 set to the mode" : ""}: \`hex:${hex(exampleOf(format))}\``,
    ...modes.flatMap((mode, index) => section(mode, index, format)),
  );
}

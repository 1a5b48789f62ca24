import { sha256 } from "../../../base/hash.js";
import { times } from "../../machinery/families/drawing.js";
import {
  type Code,
  fenced,
  markdownTable,
  mentions,
  paragraphs,
  rowsOf,
} from "../../machinery/families/emit.js";
import {
  CHANNELS,
  type Format,
  fieldsOf,
  type Mode,
  type Part,
  placesOf,
  type Table,
  valueOfPrefix,
} from "../format.js";
import { stretchesOf } from "../layout.js";
import { evaluate, fieldValues, type Values } from "./evaluate.js";
import { NOTATION } from "./notation.js";

const EXAMPLE_PIXEL = 6;

const hex = (byte: number | bigint) => byte.toString(16).padStart(2, "0");

function prefixInWords(prefix: string): string {
  return `\`byte 0 & ${(1 << prefix.length) - 1}\` is ${valueOfPrefix(prefix)}`;
}

function titleOf({ parts }: Mode): string {
  return parts.map(({ title }) => title).join("; alpha by ");
}

function fieldTable(mode: Mode): Code {
  const rows = fieldsOf(mode.parts).map((field) => ({ field, places: placesOf(mode, field) }));
  rows.sort((a, b) => Math.min(...a.places) - Math.min(...b.places));
  const spans = (places: number[]) =>
    stretchesOf(places).map(({ at, width }) => (width > 1 ? `${at}–${at + width - 1}` : at));
  return markdownTable(
    ["Field", "Width", "Bits of the block"],
    rows.map(({ field, places }) => [field.name, field.width, spans(places).join(", ")]),
  );
}

function printTable({ name, values, columns }: Table): Code {
  if (values.length <= columns) return `${name} = ${values.join(" ")}`;
  return [`${name} =`, rowsOf(values, columns).map((row) => `  ${row.join(" ")}`)];
}

function partSection(part: Part, printed: Set<string>): Code[] {
  const tables = part.tables.filter(({ name }) => !printed.has(name));
  for (const { name } of tables) printed.add(name);
  const perBlock = part.perBlock.length > 0 && ["// Once for the block", part.perBlock];
  return [
    part.about,
    fenced([perBlock, "// For each pixel", part.perPixel]),
    tables.length > 0 && fenced(tables.map(printTable)),
  ];
}

function listed(values: Values): string {
  const show = (value: number | bigint) => (typeof value === "bigint" ? `0x${value.toString(16)}` : value);
  return Object.entries(values)
    .map(([name, value]) => `${name} = ${show(value)}`)
    .join(", ");
}

function example(mode: Mode, index: number): Code[] {
  const noise = BigInt(`0x${sha256(`example ${index}`).slice(0, 32)}`);
  const block = BigInt.asUintN(128, noise << BigInt(mode.prefix.length)) | BigInt(valueOfPrefix(mode.prefix));
  const results = mode.parts.map((part) => evaluate(mode, part, block));
  const pixels = times(16, (i) => {
    const values: Values = Object.assign({}, ...results.map((result) => result[i]));
    return CHANNELS.map((channel) => hex(values[channel])).join("");
  });
  const bytes = times(16, (n) => hex((block >> BigInt(8 * n)) & 255n)).join("");
  const workings = mode.parts.map(
    (part, n) =>
      `${n ? "For alpha, its" : "Its"} fields are ${listed(fieldValues(mode, part, block))}. ` +
      `At pixel ${EXAMPLE_PIXEL}, ${listed(results[n][EXAMPLE_PIXEL])}.`,
  );
  return [
    `**Example.** Take the block \`hex:${bytes}\`. ${workings.join(" ")} The output is:`,
    fenced(rowsOf(pixels, 4).map((row) => row.join(" "))),
  ];
}

export function specOf({ introduction, modes, reserved }: Format): string {
  const formulas = modes.map(({ parts }) => parts.map(({ perBlock, perPixel }) => [perBlock, perPixel]));
  const notions = Object.entries(NOTATION).filter(([name]) => mentions(formulas, name));
  const printed = new Set<string>();
  return paragraphs(
    "`run` decodes one block of a compressed texture: 16 bytes in, and 4 × 4 pixels out, row by row, each as the four bytes red, " +
      "green, blue and alpha. Pixel i lies in column x = `i & 3` and row y = `i >> 2`. Every block is valid.",
    introduction,
    "### Modes",
    "Bit n of the block is bit `n & 7` of byte `n >> 3`. The lowest bits give the mode.",
    markdownTable(
      ["Mode", "When", "Coding"],
      [
        ...modes.map((mode, index) => [index, prefixInWords(mode.prefix), titleOf(mode)]),
        ...(reserved ? [["reserved", prefixInWords(reserved), "64 zero bytes"]] : []),
      ],
    ),
    "### Notation",
    "A field is an unsigned number. Its table lists the bits of the block that hold it, from the field's lowest bit to its highest. " +
      "Bits that no field names are ignored. Formulas work on whole numbers, with the operators of C, and `>>` rounds down, below " +
      "zero too. A table is one list, counted from 0, however many lines it is printed on.",
    markdownTable(
      ["Function", "Value"],
      notions.map(([, { call, meaning }]) => [`\`${call}\``, meaning]),
    ),
    ...modes.flatMap((mode, index) => [
      `### Mode ${index}: ${titleOf(mode)}`,
      fieldTable(mode),
      ...mode.parts.flatMap((part) => partSection(part, printed)),
      ...example(mode, index),
    ]),
  );
}

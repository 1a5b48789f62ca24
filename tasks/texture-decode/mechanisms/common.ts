import { type Drawing, times } from "../../machinery/families/drawing.js";
import { type Code, loop, rowsOf } from "../../machinery/families/emit.js";
import { type BuiltTable, CHANNELS, type Field, type Table } from "../format.js";

export function table(name: string, values: number[], columns = 16): Table {
  return { name, values, columns };
}

export function perPixelTable(value: (x: number, y: number) => number): number[] {
  return times(16, (i) => value(i & 3, i >> 2));
}

export function list(name: string, width: number): Field {
  return { name, width, role: "list" };
}

export function steering(name: string, width: number): Field {
  return { name, width, role: "steers" };
}

/** A channel: its name, the letter of its fields, the letter of its values, and its number. */
export interface Channel {
  name: string;
  field: string;
  value: string;
  lane: number;
}

export const RGBA: Channel[] = CHANNELS.map((name, lane) => ({
  name,
  field: name[0].toUpperCase(),
  value: name[0],
  lane,
}));
export const RGB = RGBA.slice(0, 3);

/** Fields R0, R1, … of `count` colours: all reds first, or one colour after another. */
export function colourFields(
  channels: Channel[],
  count: number,
  width: (channel: Channel, colour: number) => number,
  byChannel: boolean,
): Field[] {
  const field = (channel: Channel, colour: number) => ({
    name: `${channel.field}${colour}`,
    width: width(channel, colour),
  });
  return byChannel
    ? channels.flatMap((channel) => times(count, (colour) => field(channel, colour)))
    : times(count, (colour) => channels.map((channel) => field(channel, colour))).flat();
}

/** r0 = widen(R0, 5), and so on. */
export function widened(fields: Field[]): string[] {
  return fields.map(({ name, width }) => `${name.toLowerCase()} = widen(${name}, ${width})`);
}

export function declared(formulas: string[]): Code {
  return formulas.map((formula) => `const ${formula};`);
}

/** In a given: colour number `n`, packed in 32 bits. */
export function packed(channels: Channel[], n: number): string {
  return `pack(${RGBA.map((channel) => (channels.includes(channel) ? `${channel.value}${n}` : 255)).join(", ")})`;
}

/** Weights from 0 to 64, as even as whole numbers allow. */
export function evenWeights(count: number): number[] {
  return times(count, (index) => Math.floor((128 * index + count - 1) / (2 * (count - 1))));
}

/** Even weights, or weights that crowd about the middle or the ends. */
export function drawWeights(drawing: Drawing, count: number): number[] {
  const bend = drawing.between(-2, 2);
  return evenWeights(count).map((w) => w + Math.trunc((bend * w * (64 - w) * (32 - w)) / 8192));
}

/** Rising numbers, each a drawn fraction above the last. */
export function drawRising(drawing: Drawing, count: number, first: number, mostPercent: number): number[] {
  const values = [first];
  while (values.length < count) {
    const last = values[values.length - 1];
    values.push(last + 1 + Math.floor((last * drawing.between(mostPercent >> 1, mostPercent)) / 100));
  }
  return values;
}

/** In a given: a palette of the mixes of two colours, four bytes an entry, padded to a multiple of four entries. */
export function storeMixes(offset: number, from: string, to: string, weights: number[]): Code {
  return rowsOf(weights, 4).map(([a, b = 0, c = 0, d = 0], row) => {
    const mixes = [pair(a, b), pair(c, d)].map((both) => `mixLanes(${from}, ${to}, ${both})`);
    return `storeColours(SCRATCH + ${offset + 16 * row}, ${mixes.join(", ")});`;
  });
}

/** In a given: a constant for each of the two colours in a vector. */
export function pair(first: number, second: number): string {
  return `i16x8(${times(8, (lane) => (lane < 4 ? first : second)).join(", ")})`;
}

/** A table's values as 16-bit lanes, each `copies` times. */
export function asLanes({ name, values }: Table, copies: number): BuiltTable {
  return {
    name: `${name}_LANES`,
    about: `${name} in 16-bit lanes${copies > 1 ? `, each value ${copies} times` : ""}.`,
    bytes: 2 * copies * values.length,
    fill: loop(
      "lane",
      copies * values.length,
      `store<i16>(${name}_LANES + 2 * lane, ${name}[lane${copies > 1 ? ` / ${copies}` : ""}]);`,
    ),
  };
}

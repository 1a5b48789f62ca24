import { type Drawing, times } from "../machinery/families/drawing.js";
import { countOf, type Form, type Range, type Section } from "./format.js";

/** What a mechanism is drawn with. */
export interface Room {
  drawing: Drawing;
  /** Hands out first bytes that no other form has. */
  leads(count: number): Range;
  /** 1 where many mechanisms share the first bytes, 2 or 4 where few do. */
  scale: number;
}

/** A section whose forms have no names yet, and whose values start at 0. */
export type Sketch = Omit<Section, "forms"> & { forms: Omit<Form, "name">[] };

const ANY: Range = [0, 0xff];
const LOW: Range = [0, 0x7f];
const HIGH: Range = [0x80, 0xff];

export function formOf(bytes: Range[], highFirst: boolean, base = 0): Omit<Form, "name"> {
  const places = bytes.map((_, place) => place);
  return { bytes, order: highFirst ? places.reverse() : places, base };
}

function run(drawing: Drawing, size: number, [least, most]: Range): Range {
  const start = drawing.between(least, most - size + 1);
  return [start, start + size - 1];
}

const after = (form: Omit<Form, "name">) => form.base + countOf({ ...form, name: "" });

export const MECHANISMS = {
  shifted: ({ drawing, leads, scale }: Room): Sketch => ({
    about: "single bytes for a run of values, like the half-width kana of Shift-JIS",
    forms: [formOf([leads(drawing.between(5, 9) * scale)], true)],
  }),

  mapped: ({ drawing, leads, scale }: Room): Sketch => {
    const count = scale === 1 ? drawing.between(9, 12) : drawing.between(13, 24);
    const spread = drawing.oneOf([200, 1500, 6000]);
    const map = drawing.until(
      () => times(count, () => drawing.between(0, spread)),
      (values) => new Set(values).size === count,
    );
    return {
      about: "single bytes for scattered values, like 80 to 9F in Windows-1252",
      forms: [{ ...formOf([leads(count)], true), map }],
    };
  },

  rows: ({ drawing, leads, scale }: Room): Sketch => ({
    about: "a row and a cell, both with the top bit set, as in EUC",
    forms: [
      formOf([leads(drawing.between(4, 7) * scale), run(drawing, drawing.between(70, 110), HIGH)], true),
    ],
  }),

  gapped: ({ drawing, leads, scale }: Room): Sketch => {
    const cells: Range = [drawing.between(0x30, 0x48), drawing.between(0xe0, 0xfe)];
    const gap = drawing.oneOf([0x5c, 0x7c, 0x7f, 0xa0]);
    return {
      about: "a row and a cell that may look like a direct byte, and that skips one byte, as in Shift-JIS",
      forms: [{ ...formOf([leads(drawing.between(3, 6) * scale), cells], true), gap }],
    };
  },

  tagged: ({ drawing, leads, scale }: Room): Sketch => {
    const trails = leads(scale === 1 ? 16 : scale === 2 ? 32 : drawing.oneOf([32, 64]));
    const short = formOf([leads(4 * scale), trails], true);
    const long = formOf([leads(drawing.oneOf([2, 4]) * scale), trails, trails], true);
    return {
      about: "a first byte that gives the length, and trail bytes that start no token, as in UTF-8",
      forms: [
        short,
        drawing.coin() ? { ...long, leastIndex: after(short) } : { ...long, base: after(short) },
      ],
      lengthBy: { trails },
    };
  },

  continued: ({ drawing, leads, scale }: Room): Sketch => {
    const [first, highFirst] = [leads(scale === 1 ? 4 : 8), drawing.coin()];
    const short = formOf([first, LOW], highFirst);
    const long = formOf([first, HIGH, LOW], highFirst);
    const biased = drawing.coin();
    return {
      about: `a top bit that says whether another byte follows, as in ${highFirst ? "Git's offsets" : "LEB128"}`,
      forms: [short, biased ? { ...long, base: after(short) } : { ...long, leastIndex: after(short) }],
      lengthBy: "continuation",
    };
  },

  counted: ({ drawing, leads, scale }: Room): Sketch => ({
    about: "a first byte, and then any byte at all, as in the integers of SQLite 4 and QUIC",
    forms: [formOf([leads(drawing.between(3, 5) * scale), ANY], true)],
  }),

  quoted: ({ drawing, leads }: Room): Sketch => ({
    about: "a first byte that quotes a unit of 16 bits, as in SCSU",
    forms: [
      { bytes: [leads(drawing.between(1, 2)), ANY, ANY], order: [...drawing.shuffled([1, 2]), 0], base: 0 },
    ],
  }),

  planes: ({ drawing, leads }: Room): Sketch => {
    const [rows, cells] = [
      run(drawing, drawing.between(9, 20), HIGH),
      run(drawing, drawing.between(40, 94), HIGH),
    ];
    return {
      about: "a shift to another plane, and then a row and a cell, as in EUC-JP",
      forms: [formOf([leads(1), rows, cells], true)],
    };
  },

  digits: ({ drawing, leads }: Room): Sketch => {
    const digit = run(drawing, drawing.oneOf([6, 10, 12]), [0x30, 0x4f]);
    return {
      about: "high bytes and digits in turn, in a mixed radix, as in GB18030",
      forms: [formOf([leads(1), digit, run(drawing, drawing.between(11, 30), HIGH), digit], true)],
    };
  },

  paired: ({ drawing, leads }: Room): Sketch => ({
    about: "two units, of which the second must be a low surrogate, as in UTF-16",
    forms: [
      formOf([leads(drawing.between(1, 2)), ANY, run(drawing, drawing.oneOf([2, 4]), HIGH), ANY], true),
    ],
  }),
};

export type Mechanism = keyof typeof MECHANISMS;

import { type Drawing, sum, times } from "../machinery/families/drawing.js";
import type { Format, OutputByte, Spelling } from "./format.js";

type Target = Format["target"];
type Field = readonly [tag: number, bits: number];

/** Cuts a value into fields, of which the first written is the most significant, or else the least. */
export function fields(list: readonly Field[], highFirst: boolean): OutputByte[] {
  return list.map(([tag, bits], n) => {
    const below = highFirst ? list.slice(n + 1) : list.slice(0, n);
    return { tag, bits, shift: sum(below.map(([, width]) => width)) };
  });
}

/** Each spelling takes over where the one before is full. With a bias, it counts from there. */
function ladder(rungs: OutputByte[][], biased: boolean): Spelling[] {
  let next = 0;
  return rungs.map((bytes) => {
    const spelling = { least: next, bias: biased ? next : 0, bytes };
    next = spelling.bias + 2 ** sum(bytes.map(({ bits }) => bits));
    return spelling;
  });
}

/** A first byte with `ones` one bits and a zero on top. */
const lead = (ones: number): Field => [(0xff00 >> ones) & 0xff, 7 - ones];

/** One unit, or from 0x10000 a pair of them, whose high bytes start at `high` and `low`. */
export function unitsAndPairs(high: number, low: number, bigEndian: boolean): Spelling[] {
  const unit = (tag: number, bits: number, shift: number) => {
    const bytes = [
      { tag: 0, bits: 8, shift },
      { tag, bits, shift: shift + 8 },
    ];
    return bigEndian ? bytes.reverse() : bytes;
  };
  return [
    { least: 0, bias: 0, bytes: unit(0, 8, 0) },
    { least: 0x10000, bias: 0x10000, bytes: [...unit(high, 2, 10), ...unit(low, 2, 0)] },
  ];
}

/** The high bytes of units that are kept for pairs. No value of a draw lies there. */
export const SURROGATES = [0xd8, 0xdf] as const;

export const TARGETS: readonly ((drawing: Drawing) => Target)[] = [
  (drawing) => {
    const highFirst = drawing.coin();
    const rung = (length: number) => [lead(length), ...times(length - 1, (): Field => [0x80, 6])];
    const rungs = [[lead(0)], rung(2), rung(3), rung(4)].map((list) => fields(list, highFirst));
    return {
      about: "As in UTF-8, the first byte gives the length, and the others are marked as trail bytes.",
      spellings: ladder(rungs, drawing.coin()),
    };
  },
  (drawing) => {
    const highFirst = drawing.coin();
    const [more, last] = drawing.shuffled([0x80, 0]);
    const rung = (n: number) => times(n + 1, (place): Field => [place < n ? more : last, 7]);
    return {
      about: "As in LEB128 and MIDI's quantities, the top bit of each byte says whether another follows.",
      spellings: ladder(
        times(3, (n) => fields(rung(n), highFirst)),
        drawing.coin(),
      ),
    };
  },
  (drawing) => {
    const highFirst = drawing.coin();
    const rung = (n: number) => [lead(n), ...times(n, (): Field => [0, 8])];
    return {
      about:
        "As in the integers of QUIC and EBML, the first byte gives the length, and the others are all payload.",
      spellings: ladder(
        times(3, (n) => fields(rung(n), highFirst)),
        drawing.coin(),
      ),
    };
  },
  (drawing) => {
    const [high, low] = drawing.shuffled([SURROGATES[0], SURROGATES[0] + 4]);
    return {
      about: "As in UTF-16, a value is one unit of two bytes, or a pair of surrogates.",
      spellings: unitsAndPairs(high, low, drawing.coin()),
    };
  },
];

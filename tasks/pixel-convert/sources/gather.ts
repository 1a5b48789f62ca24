// How the given brings one row of a sample into 16-bit lanes.

import { times } from "../../machinery/families/drawing.js";
import { COLUMNS, isSliced, type Placed, placeOf, recordAt, strideOf, topOf } from "../format.js";
import { add, and, bytesOfVector, equal, lanesOf, mul, or, shl, shr, sub } from "./lanes.js";

export interface Scope {
  inputBytes: number;
  /** Declares an expression once, and gives its name. */
  named(stem: string, expression: string): string;
}

/** Stands for a byte that no lane needs. */
const UNUSED = -1;

/** A vector of some bytes of the block. `zeroed` says that the unused ones are 0. */
function bytesAt(places: number[], { inputBytes, named }: Scope): { bytes: string; zeroed: boolean } {
  const [first] = places;
  if (places.every((place, n) => place === (n & 1 ? UNUSED : first + n / 2)))
    return { bytes: named("bytes", `v128.load8x8_u(block, ${first})`), zeroed: true };
  const isWhole = places.every((place, n) => place === UNUSED || place === first + n);
  if (isWhole && first + 16 <= inputBytes)
    return { bytes: named("bytes", `v128.load(block, ${first})`), zeroed: false };

  const starts: number[] = [];
  for (const place of places.toSorted((a, b) => a - b))
    if (place !== UNUSED && !starts.some((start) => place < start + 16))
      starts.push(Math.min(place, inputBytes - 16));
  const loads = starts.map((start) => named("bytes", `v128.load(block, ${start})`));
  const windowOf = (place: number) => starts.findIndex((start) => place >= start && place < start + 16);
  if (starts.length === 2) {
    const indices = places.map((place) =>
      place === UNUSED ? 0 : 16 * windowOf(place) + place - starts[windowOf(place)],
    );
    return { bytes: named("lanes", `i8x16.shuffle(${[...loads, ...indices].join(", ")})`), zeroed: false };
  }
  const parts = loads.map(
    (load, n) =>
      `i8x16.swizzle(${load}, ${bytesOfVector(places.map((place) => (windowOf(place) === n ? place - starts[n] : UNUSED)))})`,
  );
  return {
    bytes: named(
      "lanes",
      parts.reduce((all, part) => or(all, part)),
    ),
    zeroed: true,
  };
}

function packedPiece({ plane, offset, width }: Placed, records: number[], scope: Scope): string {
  // The pieces of a 16-bit record share its lane.
  const [from, to] = strideOf(plane) === 16 ? [0, 15] : [offset, offset + width - 1];
  const ends = records.map((record) => [from, to].map((bit) => placeOf(plane, record, bit) >> 3));
  const places = ends.flatMap(([low, high]) => [low, high === low ? UNUSED : high]);
  const shifts = records.map((record) => (placeOf(plane, record, from) & 7) + offset - from);
  const { bytes, zeroed } = bytesAt(places, scope);
  if (new Set(shifts).size > 1)
    return shr(mul(bytes, lanesOf(shifts.map((shift) => 1 << (16 - width - shift)))), 16 - width);
  const end = shifts[0] + width;
  const isTop = end === 16 || (end === 8 && zeroed && ends.every(([low, high]) => low === high));
  return isTop ? shr(bytes, shifts[0]) : and(shr(bytes, shifts[0]), topOf(width));
}

/** Each plane's byte is spread over the lanes by a comparison, which gives −1 for a bit that is set. */
function slicedPiece({ plane, offset, width }: Placed, records: number[], { named }: Scope): string {
  const masks = lanesOf(records.map((record) => 0x80 >> (record % COLUMNS)));
  const [top, ...rest] = times(width, (n) => {
    const byte = placeOf(plane, records[0], offset + width - 1 - n) >> 3;
    return equal(and(`v128.load8_splat(block, ${byte})`, masks), masks);
  });
  return rest.reduce(
    (above, bit) => named("bits", sub(add(above, above), bit)),
    named("bits", `i16x8.neg(${top})`),
  );
}

/** `pixels` has the column and row that each lane reads. */
export function gather(pieces: Placed[], pixels: number[][], scope: Scope): string {
  return pieces
    .map((piece) => {
      const records = pixels.map(([x, y]) => recordAt(piece.plane, x, y));
      return shl((isSliced(piece.plane) ? slicedPiece : packedPiece)(piece, records, scope), piece.low);
    })
    .reduce((all, piece) => or(all, piece));
}

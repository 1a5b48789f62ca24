import { type Drawing, times } from "../machinery/families/drawing.js";
import {
  bytesOf,
  COLUMNS,
  type Conversion,
  isSliced,
  type Packing,
  PIXEL,
  type Piece,
  type Plane,
  piecesOf,
  placeOf,
  ROWS,
  type Sample,
  strideOf,
  TILE,
  usedReadingsOf,
} from "./format.js";

export const INPUT_BYTES = 144;
const HEADER_BYTES = 4;
/** The rest lets a plain reader load a word from any byte of a plane. */
const PLANES_END = INPUT_BYTES - 4;
const MOST_BIT_PLANES = 6;
const MOST_READS = 15;

export const STORAGES = ["words", "tight", "planar", "semi-planar", "split", "sliced"] as const;

export type Storage = (typeof STORAGES)[number];

const whole = ({ name, width }: Sample): Piece => ({ sample: name, low: 0, width });

function padded(drawing: Drawing, pieces: Piece[], multiple: number): Piece[] {
  const padding = { low: 0, width: -strideOf({ pieces }) & (multiple - 1) };
  if (padding.width === 0) return pieces;
  return drawing.coin() ? [...pieces, padding] : [padding, ...pieces];
}

/** The records of each plane that holds some samples of one cell. */
function recordsOf(drawing: Drawing, samples: Sample[], storage: Storage): Piece[][] {
  const pieces = drawing.shuffled(samples).map(whole);
  if (storage === "words") return [padded(drawing, pieces, 8)];
  if (storage === "tight") return [padded(drawing, pieces, drawing.oneOf([1, 2]))];
  if (storage === "planar") return pieces.map((piece) => padded(drawing, [piece], piece.width > 4 ? 8 : 1));
  if (storage === "split") {
    const { width, sample } = pieces.reduce((widest, piece) => (piece.width > widest.width ? piece : widest));
    const low = width - (width > 8 ? 8 : 4);
    const others = pieces.filter((piece) => piece.sample !== sample);
    if (low > 0)
      return [
        [{ sample, low, width: width - low }],
        padded(drawing, [{ sample, low: 0, width: low }, ...others], 2),
      ];
  }
  const [first, ...rest] = pieces.toSorted((a, b) => a.width - b.width);
  return rest.length > 0 ? [[first], padded(drawing, rest, 4)] : [[first]];
}

/** So that a 16-bit lane can hold any piece where it lies. */
function liesInTwoBytes(planes: Plane[], { name, cell }: Sample): boolean {
  return piecesOf(planes, name).every(
    ({ plane, offset, width }) =>
      width <= 9 ||
      times((COLUMNS * ROWS) / (cell[0] * cell[1]), (record) => record).every(
        (record) =>
          Math.abs(
            (placeOf(plane, record, offset) >> 3) - (placeOf(plane, record, offset + width - 1) >> 3),
          ) < 2,
      ),
  );
}

function layOut(drawing: Drawing, samples: Sample[], storage: Storage): Plane[] {
  const planes: Plane[] = [];
  const endianness = drawing.oneOf<Packing>(["little-endian", "little-endian", "big-endian"]);
  const order = drawing.oneOf(["rows", "rows", "bottom-up", "twiddled"] as const);
  let start = HEADER_BYTES;
  for (const cell of new Set(samples.map((sample) => sample.cell))) {
    const alike = samples.filter((sample) => sample.cell === cell);
    for (const [n, pieces] of recordsOf(drawing, alike, cell === TILE ? "words" : storage).entries()) {
      const sliced =
        storage === "sliced" && cell === PIXEL && n === 0 && strideOf({ pieces }) <= MOST_BIT_PLANES;
      const plane: Plane = {
        start,
        cell,
        pieces,
        packing: sliced ? drawing.oneOf<Packing>(["bit planes", "bit rows"]) : endianness,
        order: cell === TILE || (order === "twiddled" && (sliced || cell !== PIXEL)) ? "rows" : order,
      };
      planes.push(plane);
      start += bytesOf(plane);
    }
  }
  return planes;
}

/** A plain start that reads many samples for each pixel has no fuel left for twiddling or for bit planes. */
function isPlainEnough(planes: Plane[], conversion: Conversion): boolean {
  const reads = usedReadingsOf(conversion).flatMap(({ sample }) => piecesOf(planes, sample));
  const awkward = reads.filter(({ plane }) => isSliced(plane) || plane.order === "twiddled");
  return (
    reads.filter(({ plane }) => isSliced(plane)).length <= 2 && reads.length + awkward.length <= MOST_READS
  );
}

/** Stores a conversion's samples in the way asked for, or in another if they do not fit so. */
export function drawPlanes(drawing: Drawing, conversion: Conversion, storage: Storage): Plane[] {
  const { samples } = conversion;
  let attempts = 0;
  return drawing.until(
    () => layOut(drawing, samples, attempts++ < 4 ? storage : drawing.oneOf(STORAGES)),
    (planes) =>
      planes.every((plane) => plane.start + bytesOf(plane) <= PLANES_END) &&
      isPlainEnough(planes, conversion) &&
      samples.every((sample) => liesInTwoBytes(planes, sample)),
  );
}

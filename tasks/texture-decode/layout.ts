import { type Drawing, times } from "../machinery/families/drawing.js";
import { BLOCK_BITS, type Field, fieldsOf, type Layout, type Part, widthOf } from "./format.js";

/** One bit of a field, or null for a bit that is ignored. */
type Slot = { name: string; bit: number } | null;

function slotsOf({ name, width }: Field): Slot[] {
  return times(width, (bit) => ({ name, bit }));
}

function placed(slots: Slot[], start: number): Layout {
  const layout: Layout = new Map();
  slots.forEach((slot, index) => {
    if (!slot) return;
    const places = layout.get(slot.name) ?? [];
    places[slot.bit] = start + index;
    layout.set(slot.name, places);
  });
  return layout;
}

export function layoutInOrder(parts: Part[], start: number): Layout {
  return placed(fieldsOf(parts).flatMap(slotsOf), start);
}

/** As in BC6H: some fields lose their top bit to another place, and one is stored backwards. */
function scatter(drawing: Drawing, fields: Field[]): Slot[][] {
  const pieces = fields.map(slotsOf);
  const [backwards, ...torn] = drawing.shuffled(pieces.filter((_, index) => !fields[index].role));
  backwards?.reverse();
  for (const piece of torn.slice(0, 3)) pieces.splice(drawing.between(0, pieces.length), 0, piece.splice(-1));
  return pieces;
}

export function drawLayout(drawing: Drawing, parts: Part[], start: number): Layout {
  const pieces = drawing.shuffled(parts).flatMap((part) => {
    const fields = drawing.shuffled(part.fields).flat();
    return part.scattered ? scatter(drawing, fields) : fields.map(slotsOf);
  });
  const spare = BLOCK_BITS - start - widthOf(fieldsOf(parts));
  const gap = drawing.between(0, spare);
  pieces.splice(
    drawing.between(0, pieces.length),
    0,
    times(gap, () => null),
  );
  return placed(pieces.flat(), start);
}

/** Bits of a field that lie side by side: `width` of them from its bit `bit`, at the block's bit `at`. */
export interface Stretch {
  at: number;
  bit: number;
  width: number;
}

export function stretchesOf(places: number[]): Stretch[] {
  const stretches: Stretch[] = [];
  places.forEach((at, bit) => {
    if (bit > 0 && places[bit - 1] === at - 1) stretches[stretches.length - 1].width++;
    else stretches.push({ at, bit, width: 1 });
  });
  return stretches;
}

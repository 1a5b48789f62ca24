import { OUTPUT_BYTES, WINDOW_BYTES } from "../strings/abi.js";
import type { Fault } from "./problems.js";
import type { Blame } from "./symbolic/blame.js";
import { type Bit, type Numeric, TRUE } from "./symbolic/diagrams.js";
import { forbid } from "./symbolic/failure.js";
import type { LazyDiagrams } from "./symbolic/lazy-diagrams.js";
import type { Store } from "./symbolic/memory.js";
import { numericOf, where } from "./symbolic/numerics.js";
import { fixed, minus, plus, type Sum, sumOf, withFactors, worked } from "./symbolic/sums.js";
import { any, type Word } from "./symbolic/words.js";
import type { Window } from "./window.js";

/** A place in the output: where a store starts, or where the step says that the output ends. */
export interface Mark {
  store?: Store;
  /** The windows on which the store ran. */
  ran: Bit;
  /** The index of an earlier mark that never lies further on. Without one, `gap` counts from the start of the output. */
  after?: number;
  gap: Numeric;
}

/** What a step claims on the windows `care`, on which it does not answer invalid. It means nothing elsewhere. */
export interface Claim {
  care: Bit;
  /** From 1 to the window's length. */
  consumed: Numeric;
  /** In the order of the stores. The last is the output's end, which is within the buffer. */
  marks: Mark[];
  /** The first stores were left out, so a byte that no mark covers could be anything. */
  lacksStores?: boolean;
}

/** How many marks back one may look for the mark that it follows. */
const LOOK_BACK = 3;
/** Two places that share no terms may still lie close together. If that takes longer to find, they do not. */
const STEPS_FOR_GAP = 2 ** 21;

/** Throws a Failure if a length is out of bounds. */
export function claimOf(
  window: Window,
  result: Word,
  stores: readonly Store[],
  care: Bit,
  blame: Blame,
): Claim {
  const { d } = window;
  const { consumed, written } = fieldsOf(d, result, care);
  const forbidValues = (fault: Fault, f: Numeric, isBad: (value: number) => boolean) =>
    forbid(d, fault, care, where(d, f, isBad));
  forbidValues("progress", consumed, (value) => value === 0);
  forbidValues("length", consumed, (value) => value > WINDOW_BYTES);
  if (written.most > OUTPUT_BYTES)
    forbidValues("length", worked(d, written, care), (value) => value > OUTPUT_BYTES);

  const marks: Mark[] = [];
  const places: Sum[] = [];
  const place = (at: Sum, ran: Bit, store?: Store) => {
    const matters = d.and(care, ran);
    for (let after = marks.length - 1; after >= Math.max(0, marks.length - LOOK_BACK); after--) {
      const apart = minus(at, places[after]);
      const cancels = apart.terms.size < at.terms.size;
      const distance = d.inAtMost(cancels ? Infinity : STEPS_FOR_GAP, () => worked(d, apart, care));
      if (distance === null) break;
      const gap = matters === care ? distance : d.restrict(distance, matters);
      if (d.valuesOf(gap)[0] < 0) continue;
      marks.push({ store, ran, after, gap });
      // Where the store did not run, its mark lies wherever the gap puts it.
      places.push(gap === distance ? at : plus(places[after], sumOf(d, gap)));
      return;
    }
    marks.push({ store, ran, gap: worked(d, at, care) });
    places.push(at);
  };

  const { start, end } = window.memory.output;
  const isOutput = (address: number) => address >= start && address < end;
  for (const store of stores) {
    blame.turnTo(store.by);
    const { address, when } = store;
    if (address.most < start || address.least >= end || !d.intersects(care, when)) continue;
    const isSure = isOutput(address.least) && isOutput(address.most);
    const ran = isSure ? when : d.and(when, where(d, worked(d, address, care), isOutput));
    if (d.intersects(care, ran)) place(minus(address, fixed(start)), d.restrict(ran, care), store);
  }
  blame.turnTo(null);
  place(written, TRUE);
  return { care, consumed, marks };
}

/** Of a result that is not negative on `care`. `written` is too large wherever the real one is. */
function fieldsOf(d: LazyDiagrams, result: Word, care: Bit): { consumed: Numeric; written: Sum } {
  const count = d.countOf(result);
  if (!count) {
    const simple = result.map((bit) => d.restrict(bit, care));
    const field = (bits: Word) => d.restrict(numericOf(d, bits), care);
    const written = field([...simple.slice(8, 16), any(d, simple.slice(16))]);
    return { consumed: field(simple.slice(0, 8)), written: sumOf(d, written) };
  }
  const high = withFactors(count, (factor) => Math.round(factor / 256));
  const low = worked(d, plus(count, high, -256), care);
  const carry = d.mapLeaves(low, (value) => d.leaf(value >> 8));
  return {
    consumed: d.mapLeaves(low, (value) => d.leaf(value & 0xff)),
    written: { ...plus(high, sumOf(d, carry)), most: count.most >> 8 },
  };
}

import { type Bit, type Diagrams, FALSE } from "./diagrams.js";
import { add, constant, less, select, type Word } from "./words.js";

/** The instructions that a path has executed: `spent` since it was last merged, and those before. */
export interface Fuel {
  spent: number;
  before: Merge | null;
}

/** Counts differ between merged paths, but are told apart only if the most of them passes the limit. */
interface Merge {
  inFirst: Bit;
  first: Fuel;
  second: Fuel;
  least: number;
  most: number;
  count?: Word;
}

export const NO_FUEL_SPENT: Fuel = { spent: 0, before: null };

export const leastSpent = ({ spent, before }: Fuel) => spent + (before?.least ?? 0);
const mostSpent = ({ spent, before }: Fuel) => spent + (before?.most ?? 0);

export function spend({ spent, before }: Fuel, amount: number): Fuel {
  return { spent: spent + amount, before };
}

export function mergeFuel(inFirst: Bit, first: Fuel, second: Fuel): Fuel {
  const range = {
    least: Math.min(leastSpent(first), leastSpent(second)),
    most: Math.max(mostSpent(first), mostSpent(second)),
  };
  return { spent: 0, before: { inFirst, first, second, ...range } };
}

/** Among the inputs of the path, exactly those that have executed more than `limit` instructions. */
export function overLimit(d: Diagrams, fuel: Fuel, limit: number): Bit {
  return mostSpent(fuel) <= limit ? FALSE : less(d, constant(limit, 32), countOf(d, fuel), false);
}

/** It keeps a stack of its own, since merges can nest deeper than calls may. */
function countOf(d: Diagrams, fuel: Fuel): Word {
  const counted = ({ spent, before }: Fuel) =>
    before ? add(d, before.count as Word, constant(spent, 32)) : constant(spent, 32);
  const pending = [fuel.before];
  while (pending.length > 0) {
    const merge = pending.pop();
    if (!merge || merge.count) continue;
    const uncounted = [merge.first.before, merge.second.before].filter((inner) => inner && !inner.count);
    d.charge(16, uncounted.length > 0 ? 0 : 16);
    if (uncounted.length > 0) pending.push(merge, ...uncounted);
    else merge.count = select(d, merge.inFirst, counted(merge.first), counted(merge.second));
  }
  return counted(fuel);
}

import { eitherOf } from "./counts.js";
import { type Bit, type Diagrams, FALSE, not } from "./diagrams.js";
import { type Fuel, mergeFuel } from "./fuel.js";
import type { LazyDiagrams } from "./lazy-diagrams.js";
import { numberOf, type Word } from "./words.js";

/** The state of execution on the inputs `when`. Invariant: the paths' inputs are never none, and never overlap. */
export interface Path {
  when: Bit;
  /** The globals, then each active call's locals and operands. A value means nothing outside `when`. */
  slots: Word[];
  fuel: Fuel;
  /** Bit n is set only if every one of the inputs has stored to byte n of the output. */
  filled: bigint;
}

/** Stands in a slot that nothing will read. */
export const DEAD: Word = [];

/** An offset takes fewer values than this. A slot that takes more is data, such as a mask built bit by bit. */
const MAX_VALUES_A_SLOT = 200;
/** In all the paths that stay apart together. It bounds the memory that a function with many locals can take. */
const MAX_SLOTS = 2 ** 18;
const MAX_PATHS_BY_OFFSET = 16;
const NODES_A_MERGE = 10;

export function narrowed(d: Diagrams, path: Path, when: Bit): Path {
  d.charge(4 + (path.slots.length >> 3));
  return { ...path, when, slots: [...path.slots] };
}

/** Splits each path by the truth of the operand that it pops. */
export function splitByOperand(
  d: Diagrams,
  paths: readonly Path[],
  truthOf: (operand: Word, within: Bit) => Bit,
): [Path[], Path[]] {
  d.charge(2 * paths.length);
  const yes: Path[] = [];
  const no: Path[] = [];
  for (const path of paths) {
    const truth = truthOf(path.slots.pop() as Word, path.when);
    if (!d.intersects(path.when, truth)) no.push(path);
    else if (!d.intersects(path.when, not(truth))) yes.push(path);
    else {
      yes.push(narrowed(d, path, d.and(path.when, truth)));
      no.push(narrowed(d, path, d.and(path.when, not(truth))));
    }
  }
  return [yes, no];
}

/**
 * Merges the paths that have reached one place, except where they hold different 32-bit constants. Those are
 * mostly offsets, and keeping them constant keeps what is loaded through them simple. Any choice of what to
 * merge is sound; this one affects only the work.
 */
export function mergePaths(d: LazyDiagrams, paths: Path[], maxPaths: number): Path[] {
  if (paths.length < 2) return paths;
  d.charge(paths.length * (4 + paths[0].slots.length));
  const columns = paths[0].slots
    .map((_, slot) => paths.map(({ slots }) => signatureOf(slots[slot])))
    .map((values) => ({ values, distinct: new Set(values).size }))
    .filter(({ distinct }) => distinct > 1 && distinct <= MAX_VALUES_A_SLOT)
    .sort((a, b) => a.distinct - b.distinct);

  let groups = [[...paths.keys()]];
  for (const { values } of columns) {
    const finer = groups.flatMap((group) => partition(group, values));
    if (finer.length <= maxPaths && finer.length * paths[0].slots.length <= MAX_SLOTS) groups = finer;
  }
  // Offsets that have taken different tokens would merge into a term that spans them all.
  for (const slot of paths[0].slots.keys()) {
    const offsets = paths.map(({ slots }) =>
      (d.countOf(slots[slot])?.terms.size ?? 0) > 0 ? slots[slot][0] : 0,
    );
    const finer = groups.flatMap((group) => partition(group, offsets));
    if (finer.length <= Math.min(maxPaths, MAX_PATHS_BY_OFFSET)) groups = finer;
  }
  const merged = (group: number[]): Path => {
    if (group.length === 1) return paths[group[0]];
    const middle = group.length >> 1;
    return mergeTwo(d, merged(group.slice(0, middle)), merged(group.slice(middle)));
  };
  return groups.map(merged);
}

/** A 32-bit constant is its own signature. A mask whose low bits have been cleared is known by how many. */
function signatureOf(word: Word): number {
  if (word.length > 64) return -1;
  return (word.length === 32 ? numberOf(word) : null) ?? -2 - word.findIndex((bit) => bit !== FALSE);
}

function partition(group: number[], values: readonly number[]): number[][] {
  const parts = new Map<number, number[]>();
  for (const member of group) {
    const part = parts.get(values[member]);
    if (part) part.push(member);
    else parts.set(values[member], [member]);
  }
  return [...parts.values()];
}

function mergeTwo(d: LazyDiagrams, first: Path, second: Path): Path {
  d.charge(0, NODES_A_MERGE);
  const when = d.or(first.when, second.when);
  // What tells the two apart is usually one branch's condition, which is far smaller than either path's.
  let inFirst: Bit | undefined;
  const slots = first.slots.map((word, slot) => {
    const other = second.slots[slot];
    if (word.every((bit, i) => bit === other[i])) return word;
    inFirst ??= d.restrict(first.when, when);
    return eitherOf(d, inFirst, [word, first.when], [other, second.when]);
  });
  const fuel = mergeFuel(first.when, first.fuel, second.fuel);
  return { when, slots, fuel, filled: first.filled & second.filled };
}

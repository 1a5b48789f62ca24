import { type Bit, FALSE, not, TRUE } from "../prover/symbolic/diagrams.js";
import { mergeFuel } from "../prover/symbolic/fuel.js";
import type { LazyDiagrams } from "../prover/symbolic/lazy-diagrams.js";
import { DEAD, type Path } from "../prover/symbolic/paths.js";
import { select } from "../prover/symbolic/words.js";

/** A path that remembers its branches. Invariant: each of the `guards`, oldest first, holds on all of `when`. */
export interface Lane extends Path {
  guards: readonly Bit[];
}

/** The part of a lane where `guard` holds, and the rest. One that has no inputs is null. */
export function split(d: LazyDiagrams, lane: Lane, guard: Bit): [Lane | null, Lane | null] {
  if (!d.intersects(lane.when, guard)) return [null, lane];
  if (!d.intersects(lane.when, not(guard))) return [lane, null];
  d.charge(4 + (lane.slots.length >> 2));
  const part = (holds: Bit): Lane => ({
    ...lane,
    when: d.and(lane.when, holds),
    slots: [...lane.slots],
    guards: [...lane.guards, holds],
  });
  return [part(guard), part(not(guard))];
}

/** One lane for the inputs of both, which share none. */
export function merge(d: LazyDiagrams, earlier: Lane | null, later: Lane | null): Lane | null {
  if (!earlier || !later) return earlier ?? later;
  let shared = 0;
  while (shared < later.guards.length && later.guards[shared] === earlier.guards[shared]) shared++;
  const isLater = separator(d, later, earlier, shared);
  d.charge(4 + later.slots.length, 10);
  const slots = later.slots.map((word, slot) => {
    const other = earlier.slots[slot];
    if (word === other) return word;
    if (word === DEAD || other === DEAD) return DEAD;
    d.charge(word.length >> 2);
    return select(d, isLater, word, other);
  });
  return {
    when: d.or(earlier.when, later.when),
    slots,
    fuel: mergeFuel(later.when, later.fuel, earlier.fuel),
    filled: 0n,
    guards: later.guards.slice(0, shared),
  };
}

/**
 * Holds on all of `lane`, and on none of `other`. A few guards mostly do, and unlike `when` they seldom depend on
 * the whole block, so a bit that is chosen by them stays a function of the bytes before it.
 */
function separator(d: LazyDiagrams, lane: Lane, other: Lane, firstGuard: number): Bit {
  let chosen = TRUE;
  let overlap = other.when;
  for (const guard of lane.guards.slice(firstGuard)) {
    if (!d.intersects(overlap, not(guard))) continue;
    chosen = d.and(chosen, guard);
    overlap = d.and(overlap, guard);
    if (overlap === FALSE) return chosen;
  }
  return d.restrict(lane.when, d.or(lane.when, other.when));
}

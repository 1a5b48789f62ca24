import { type Bit, FALSE, TRUE } from "../prover/symbolic/diagrams.js";
import type { Logic } from "../prover/symbolic/logic.js";
import { all, select, type Word } from "../prover/symbolic/words.js";

/**
 * The state of a call on some of the inputs. Invariant: an input that has not faulted is on this path exactly
 * if all of `conditions` hold for it, and then the words are its values.
 */
export interface Path {
  conditions: readonly Bit[];
  /** The globals, and then the locals and operands of each running function. */
  slots: Word[];
  /** The bytes that have been stored to, by address. */
  stored: Map<number, Word>;
  /** The most that any of its inputs has used. */
  fuel: number;
}

/** The part of a path on which `condition` holds, or null if it is known to have none. It may be `path` itself. */
export function narrowed(d: Logic, path: Path, condition: Bit): Path | null {
  if (condition <= TRUE) return condition === TRUE ? path : null;
  d.charge(
    path.conditions.length + ((path.slots.length + path.stored.size) >> 1),
    (path.slots.length + 4 * path.stored.size) >> 6,
  );
  if (path.conditions.some((earlier) => !d.intersects(earlier, condition))) return null;
  if (all(d, [...path.conditions, condition]) === FALSE) return null;
  return {
    ...path,
    conditions: [...path.conditions, condition],
    slots: [...path.slots],
    stored: new Map(path.stored),
  };
}

/** One path for several that share no input. Each value then depends on the conditions that tell them apart. */
export function merged(d: Logic, paths: readonly Path[], initial: (address: number) => Word): Path | null {
  if (paths.length === 0) return null;
  // The latest paths split off last, so they have the most conditions in common.
  return paths.reduceRight((b, a) => {
    let common = 0;
    while (common < a.conditions.length && a.conditions[common] === b.conditions[common]) common++;
    const [onA, onB] = [a, b].map(({ conditions }) => all(d, conditions.slice(common)));
    const either = (x: Word, y: Word) => (x === y ? x : select(d, onA, x, y));
    const stored = new Map<number, Word>();
    for (const address of new Set([...a.stored.keys(), ...b.stored.keys()])) {
      stored.set(
        address,
        either(a.stored.get(address) ?? initial(address), b.stored.get(address) ?? initial(address)),
      );
    }
    d.charge(a.slots.length + stored.size);
    return {
      conditions: [...a.conditions.slice(0, common), d.or(onA, onB)].filter(
        (condition) => condition !== TRUE,
      ),
      slots: a.slots.map((word, slot) => either(word, b.slots[slot])),
      stored,
      fuel: Math.max(a.fuel, b.fuel),
    };
  });
}

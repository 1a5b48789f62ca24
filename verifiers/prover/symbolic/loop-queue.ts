import { casesOf } from "./cases.js";
import type { Diagrams } from "./diagrams.js";
import { DEAD, narrowed, type Path } from "./paths.js";
import { constant, numberOf } from "./words.js";

/** More than a count of eight lanes has, and fewer than a hex digit. */
const MAX_STRIDES = 12;

export interface Queue {
  /** Takes the paths that have come round. Gives none only when no path is left in the loop. */
  nextTurn(returning: readonly Path[]): Path[];
}

/**
 * Decides which of the paths at the head of a loop go round next. Any order is sound. But if some variable
 * grows with every turn, as an offset does, then the paths where it is lowest go first: they catch up with
 * those that took longer strides, and can merge with them.
 */
export class LoopQueue implements Queue {
  private waiting: Path[] = [];
  /** The slots that have been constants and have grown in every turn, each with its lowest value in the last. */
  private clocks: { slot: number; last: number }[];
  /** The slots that were constants at the start, and have had only a few values on each path since. */
  private counters: number[];

  constructor(
    private readonly d: Diagrams,
    entering: readonly Path[],
    private readonly maxPaths: number,
  ) {
    this.clocks = entering[0].slots.map((_, slot) => ({ slot, last: lowest(entering, slot) }));
    this.counters = this.clocks.filter(({ last }) => last >= 0).map(({ slot }) => slot);
    d.charge(entering.length * this.clocks.length);
  }

  nextTurn(returning: readonly Path[]): Path[] {
    const arrived = this.counters.reduce((paths, slot) => this.splitByCounter(paths, slot), returning);
    const paths = [...this.waiting, ...arrived];
    this.d.charge(paths.length * (1 + this.clocks.length));
    this.clocks = this.clocks.filter(({ slot, last }) => last >= 0 && lowest(arrived, slot) > last);
    this.waiting = [];
    if (this.clocks.length === 0) return paths;

    const [{ slot }] = this.clocks;
    const now = lowest(paths, slot);
    const due: Path[] = [];
    for (const path of paths) (readingOf(path, slot) === now ? due : this.waiting).push(path);
    for (const clock of this.clocks) clock.last = lowest(due, clock.slot);
    return due;
  }

  /** A counter that advances without a branch is made constant again, by one path for each stride. */
  private splitByCounter(paths: readonly Path[], slot: number): readonly Path[] {
    const { d } = this;
    const parts: Path[] = [];
    for (const path of paths) {
      if (path.slots[slot] === DEAD || readingOf(path, slot) >= 0) {
        parts.push(path);
        continue;
      }
      const most = Math.min(parts.length + MAX_STRIDES, this.maxPaths);
      for (const { value, when } of casesOf(d, path.slots[slot], path.when)) {
        const part = narrowed(d, path, when);
        part.slots[slot] = constant(value, 32);
        if (parts.push(part) <= most) continue;
        this.counters = this.counters.filter((counter) => counter !== slot);
        return paths;
      }
    }
    return parts;
  }
}

/** -1 unless the slot holds a 32-bit constant. */
function readingOf({ slots }: Path, slot: number): number {
  return (slots[slot].length === 32 ? numberOf(slots[slot]) : null) ?? -1;
}

function lowest(paths: readonly Path[], slot: number): number {
  return paths.reduce((least, path) => Math.min(least, readingOf(path, slot)), Infinity);
}

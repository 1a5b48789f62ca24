import { FALSE, not, TRUE } from "./diagrams.js";
import type { LazyDiagrams } from "./lazy-diagrams.js";
import type { Queue } from "./loop-queue.js";
import { mergePaths, narrowed, type Path } from "./paths.js";

/**
 * Runs a loop over the set bits of a mask as one turn for each position: the inputs that have that bit set go round,
 * and then merge with those that waited. Within a turn the position is a constant, and so are the addresses made from it.
 * Any order of turns is sound. If the mask does not lose its lowest bit, the queue for `otherLoops` takes over.
 */
export class MaskQueue implements Queue {
  private waiting: Path[] = [];
  /** The position of the last turn, or Infinity once `otherLoops` has taken over. */
  private position = -1;

  constructor(
    private readonly d: LazyDiagrams,
    private readonly slot: number,
    private readonly otherLoops: Queue,
  ) {}

  nextTurn(returning: readonly Path[]): Path[] {
    const { d, slot } = this;
    const lowestBit = ({ slots }: Path) => [...slots[slot], TRUE].findIndex((bit) => bit !== FALSE);
    const paths = [...this.waiting.splice(0), ...returning];
    d.charge(8 * paths.length);
    if (returning.some((path) => lowestBit(path) <= this.position)) this.position = Infinity;
    if (this.position === Infinity) return this.otherLoops.nextTurn(paths);
    if (paths.length === 0) return [];

    this.position = Math.min(...paths.map(lowestBit));
    const due = paths.filter((path) => lowestBit(path) === this.position);
    this.waiting = paths.filter((path) => lowestBit(path) > this.position);
    const [path] = mergePaths(d, due, 1);
    const bit = path.slots[slot][this.position];
    if (bit === undefined) return [path];
    const [set, clear] = [TRUE, FALSE].map((value) => {
      const when = d.and(path.when, value === TRUE ? bit : not(bit));
      if (when === FALSE) return [];
      const part = narrowed(d, path, when);
      part.slots[slot] = path.slots[slot].with(this.position, value);
      return [part];
    });
    this.waiting.push(...clear);
    return set.length > 0 ? set : this.nextTurn([]);
  }
}

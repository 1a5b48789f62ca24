import type { Instruction } from "../../wasm/program.js";
import { type Bit, FALSE, not, TRUE } from "../prover/symbolic/diagrams.js";
import type { LazyDiagrams } from "../prover/symbolic/lazy-diagrams.js";
import { constant, equal, isConstant, less, resize, type Word } from "../prover/symbolic/words.js";
import { type Lane, merge, split } from "./lane.js";

/** A slot that tells how far through the block a loop is: by its lowest set bit, or by its value. */
interface Clock {
  slot: number;
  isMask: boolean;
}

const LAST_POSITION = 64;
const MOST_BITS_OF_A_NUMBER = 8;

/**
 * Decides which inputs at the head of a loop go round next. Any order is sound. If all took their n-th turn
 * together, a loop over set bits would make the diagrams count those bits. So the inputs that are at position 0
 * of the block go first, then those at position 1, and so on, however many turns each has had.
 */
export class Turns {
  private waiting: Lane | null = null;
  private clock?: Clock;
  private position = 0;
  private last: Pick<Lane, "when" | "slots">;

  constructor(
    private readonly d: LazyDiagrams,
    entering: Lane,
    /** Slots whose lowest set bit the loop seems to take. One of them spares the first turn, which is the dearest. */
    scanned: readonly number[],
  ) {
    const isMask = (word: Word) =>
      word.length <= 64 && word.filter((bit) => bit > TRUE).length > MOST_BITS_OF_A_NUMBER;
    const slot = scanned.find((slot) => isMask(entering.slots[slot]));
    if (slot !== undefined) this.clock = { slot, isMask: true };
    this.last = { when: entering.when, slots: [...entering.slots] };
  }

  /** Takes the inputs that have entered or come round. Gives null only when none is left in the loop. */
  next(returning: Lane | null): Lane | null {
    const { d } = this;
    let pool = merge(d, this.waiting, returning);
    this.waiting = null;
    if (!pool) return null;
    // As long as no input leaves, it is a loop of fixed length.
    if (!this.clock && pool.when !== this.last.when) this.clock = this.clockOf(pool);
    this.last = { when: pool.when, slots: [...pool.slots] };
    while (this.clock && this.position < LAST_POSITION) {
      const { slot, isMask } = this.clock;
      const [word, position] = [pool.slots[slot], this.position++];
      const isDue = isMask ? (word[position] ?? FALSE) : equal(d, word, constant(position, word.length));
      const [due, rest]: (Lane | null)[] = split(d, pool, d.plain(isDue));
      if (!due) continue;
      this.waiting = rest;
      pool = due;
      pool.slots[slot] = word.map((bit, i) => (isMask && i > position ? bit : this.settled(bit, due.when)));
      break;
    }
    return pool;
  }

  private settled(bit: Bit, within: Bit): Bit {
    if (!this.d.intersects(within, bit)) return FALSE;
    return this.d.intersects(within, not(bit)) ? bit : TRUE;
  }

  /** A slot that the last turn has advanced, on every input. */
  private clockOf({ when, slots }: Lane): Clock | undefined {
    const { d } = this;
    const always = (holds: Bit) => !d.intersects(when, not(holds));
    const advancesAsMask = (before: Word, now: Word) => {
      let below = FALSE;
      return now.every((bit, i) => {
        const advanced = always(d.or(not(bit), below));
        below = d.or(below, before[i]);
        return advanced;
      });
    };
    const advancesAsNumber = (before: Word, now: Word) =>
      now.slice(MOST_BITS_OF_A_NUMBER).every((bit) => always(not(bit))) &&
      always(less(d, resize(before, MOST_BITS_OF_A_NUMBER), resize(now, MOST_BITS_OF_A_NUMBER), false));
    const changed = [...slots.keys()].filter((slot) => {
      const [before, now] = [this.last.slots[slot], slots[slot]];
      return now !== before && now.length === before.length && now.length <= 64 && !isConstant(now);
    });
    for (const isMask of [true, false]) {
      const advances = isMask ? advancesAsMask : advancesAsNumber;
      const slot = changed.find((slot) => advances(this.last.slots[slot], slots[slot]));
      if (slot !== undefined) return { slot, isMask };
    }
  }
}

/** The locals that a loop's body both writes and uses as in `ctz(x)`, `-x` or `x - 1`. It is only a guess. */
export function scannedLocals(body: readonly Instruction[]): number[] {
  const verb = (at: number) => body[at]?.op.name.split(".")[1];
  const isNumber = (at: number, ...values: bigint[]) =>
    verb(at) === "const" && values.includes(BigInt.asIntN(32, body[at].value));
  const isScanned = (at: number) =>
    verb(at + 1) === "ctz" ||
    (verb(at + 1) === "sub" && isNumber(at - 1, 0n)) ||
    (isNumber(at + 1, 1n, -1n) && ["add", "sub"].includes(verb(at + 2)));
  const written = new Set(
    body.filter(({ op }) => /^local\.(set|tee)/.test(op.name)).map(({ index }) => index),
  );
  return body
    .filter(({ op, index }, at) => op.name === "local.get" && written.has(index) && isScanned(at))
    .map(({ index }) => index);
}

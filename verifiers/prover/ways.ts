import type { Instruction, Program } from "../../wasm/program.js";
import { flowOf } from "./symbolic/flow.js";

/** A way through `run`: all the executions whose last choice is one arm of one branch. */
export interface Way {
  /** The index of the branch in the body, or -1 if `run` has none to reach. */
  at: number;
  /** An index into the branch's `Flow.successors`. */
  successor: number;
  /** The instructions that follow the choice. */
  tail: number[];
}

const CHOICES = new Set(["if", "br_if", "br_table"]);
const STRUCTURE = new Set(["block", "loop", "else", "end"]);

/** Whether an instruction stands for something in the source, and not only for its structure. */
export const isRealCode = ({ op }: Instruction): boolean => !STRUCTURE.has(op.name);

/** The ways through a program, in the order of their branches. There is at least one. */
export class Ways {
  readonly all: Way[] = [];
  readonly body: readonly Instruction[];
  private readonly successors: number[][];
  /** For each instruction, a bit for each way that an execution can still take from there. */
  private readonly ahead: bigint[];
  /** For each arm of each branch, its own way's bit, if it is one. */
  private readonly own: bigint[][];

  constructor(program: Program) {
    const fn = program.functions[program.entry];
    this.body = fn.body;
    this.successors = flowOf(fn).successors;
    const reachable = new Set([0]);
    for (const at of reachable) for (const next of this.successors[at]) reachable.add(next);
    this.own = fn.body.map(({ op }, at) =>
      this.successors[at].map((next, successor) => {
        const tail = CHOICES.has(op.name) && reachable.has(at) && this.tailFrom(next);
        return tail ? 1n << BigInt(this.all.push({ at, successor, tail }) - 1) : 0n;
      }),
    );
    if (this.all.length === 0) this.all.push({ at: -1, successor: 0, tail: this.tailFrom(0) ?? [0] });

    this.ahead = fn.body.map(() => 0n);
    for (let changed = true; changed; ) {
      changed = false;
      for (let at = fn.body.length - 1; at >= 0; at--) {
        const ways = this.successors[at].reduce(
          (union, _, successor) => union | this.through(at, successor),
          0n,
        );
        changed ||= ways !== this.ahead[at];
        this.ahead[at] = ways;
      }
    }
  }

  /**
   * Follows the arms that can still lead to one of the given ways, and those that lead to none. Invariant: along
   * any execution, the ways that it can still take only dwindle. So it is followed to its end, be that a trap or
   * a loop that never ends, for each of the last ways that it had.
   */
  following(ways: readonly number[]): (at: number, successor: number) => boolean {
    const wanted = ways.reduce((bits, way) => bits | (1n << BigInt(way)), 0n);
    return (at, successor) => {
      const possible = this.through(at, successor);
      return possible === 0n || (possible & wanted) !== 0n;
    };
  }

  /** The instructions that an execution on this way may run. */
  codeOf(way: number): Instruction[] {
    const tail = new Set(this.all[way].tail);
    return this.body.filter((_, at) => tail.has(at) || (this.ahead[at] >> BigInt(way)) & 1n);
  }

  /** The instruction by which a reader knows a way: the last that is its alone, or else its branch. */
  endOf(way: number): Instruction {
    const { at, tail } = this.all[way];
    const shared = new Set(this.all.flatMap((other, n) => (n === way ? [] : other.tail)));
    return this.body[
      tail.findLast((each) => !shared.has(each) && isRealCode(this.body[each])) ?? Math.max(at, 0)
    ];
  }

  /** The way of an execution whose last branch was the one at `at`, with this operand. */
  wayAfter(at: number, operand: number): number {
    if (this.all[0].at < 0) return 0;
    const { op, index, labels } = this.body[at];
    const successor =
      op.name === "br_table"
        ? [...new Set([index, ...labels])].indexOf(labels[operand] ?? index)
        : Number((operand !== 0) === (op.name === "br_if"));
    return this.all.findIndex((way) => way.at === at && way.successor === successor);
  }

  private through(at: number, successor: number): bigint {
    return this.own[at][successor] | this.ahead[this.successors[at][successor]];
  }

  /** Null if a choice follows. */
  private tailFrom(start: number): number[] | null {
    const tail = new Set([start]);
    for (const at of tail) {
      if (CHOICES.has(this.body[at].op.name)) return null;
      for (const next of this.successors[at]) tail.add(next);
    }
    return [...tail];
  }
}

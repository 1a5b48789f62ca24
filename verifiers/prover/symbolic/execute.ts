import type { MemoryRules } from "../../../wasm/abi.js";
import type { Instruction, Program, ProgramFunction } from "../../../wasm/program.js";
import type { Blame } from "./blame.js";
import { numberIn } from "./counts.js";
import { DataInstructions } from "./data-instructions.js";
import { type Bit, FALSE, TRUE } from "./diagrams.js";
import { Failure, forbid } from "./failure.js";
import { type Flow, flowOf } from "./flow.js";
import { leastSpent, NO_FUEL_SPENT, overLimit, spend } from "./fuel.js";
import type { LazyDiagrams } from "./lazy-diagrams.js";
import { LoopQueue, type Queue } from "./loop-queue.js";
import type { AnyOf } from "./loosening.js";
import { MaskQueue } from "./mask-queue.js";
import { type InputBytes, Memory } from "./memory.js";
import { where } from "./numerics.js";
import { WIDTHS } from "./operations.js";
import { DEAD, mergePaths, narrowed, type Path, splitByOperand } from "./paths.js";
import { any, constant, less, select, type Word } from "./words.js";

export interface Call {
  program: Program;
  args: readonly Word[];
  rules: MemoryRules;
  input?: InputBytes;
  /** The inputs to run on, which must not be none. */
  within?: Bit;
  /** How many paths may stay apart where control flow joins. */
  maxPaths: number;
  /** Whether a load from the input at an unknown offset may split a path. */
  splitsByAddress?: boolean;
  /** Whether a loop over the set bits of a mask takes one turn for each position. */
  turnsByBit?: boolean;
  /** Whether to follow a branch of `run` to one of its `Flow.successors`. The inputs that go elsewhere are left out. */
  follows?: (at: number, successor: number) => boolean;
  /** Makes the tests for zero and equality. By default they are exact. */
  anyOf?: AnyOf;
  blame?: Blame;
}

/** On the inputs `when`, `run` returns `result`. */
export interface Exit extends Pick<Path, "when" | "filled"> {
  result: Word;
}

export interface Execution {
  /** Their inputs partition those of the call that were followed. */
  exits: Exit[];
  memory: Memory;
}

/** Calls `run` on all inputs at once. Throws a Failure if any of them traps, or breaks a rule of memory or fuel. */
export function execute(d: LazyDiagrams, call: Call): Execution {
  const { program, args, rules, input, anyOf: anyFlag = (bits) => any(d, bits) } = call;
  const anyOf: AnyOf = (bits, within) => anyFlag(d.flagsOf(bits), within);
  const memory = new Memory(d, program, rules, input);
  const globals = program.globals.map(({ type, initial }) => constant(initial.value, WIDTHS[type]));
  const start = { when: call.within ?? TRUE, slots: [...globals, ...args], fuel: NO_FUEL_SPENT, filled: 0n };
  const machine = { ...call, d, anyOf, data: new DataInstructions(d, memory, anyOf), flows: new Map() };
  const paths = new Activation(machine, program.functions[program.entry], [start]).run();
  for (const { when, fuel } of paths) forbid(d, "fuel", when, overLimit(d, fuel, program.rules.limits.fuel));
  return {
    exits: paths.map(({ when, filled, slots }) => ({ when, filled, result: slots[globals.length] })),
    memory,
  };
}

/** An operand of `br_table` with more bits than these is cut down to the table before its values are listed. */
const TABLE_BITS = 10;

const ZEROS: Record<number, Word> = { 32: constant(0, 32), 64: constant(0, 64), 128: constant(0, 128) };

interface Machine extends Call {
  d: LazyDiagrams;
  anyOf: AnyOf;
  data: DataInstructions;
  flows: Map<ProgramFunction, Flow>;
}

interface Label {
  /** For a loop: where it stands, the paths that wait for a turn, and those that have run out of its end. */
  loop?: { at: number; queue: Queue; left: Path[] };
  /** A branch keeps the slots under `floor`, and moves the top `arity` down to there. */
  floor: number;
  arity: number;
  /** The paths that have branched here. */
  arrived: Path[];
  /** The paths that did not enter an `if`. */
  skipped: Path[];
}

/** One call of one function. Its paths move through the body together, and wait at the labels that they branch to. */
class Activation {
  private readonly d: LazyDiagrams;
  private readonly flow: Flow;
  private readonly labels: Label[] = [];
  /** The slot of local 0. */
  private readonly locals: number;
  private at = 0;
  private hasTurnedByBit = false;

  /** The paths, at least one, hold the arguments on top. */
  constructor(
    private readonly machine: Machine,
    private readonly fn: ProgramFunction,
    private paths: Path[],
  ) {
    this.d = machine.d;
    this.flow = machine.flows.get(fn) ?? flowOf(fn);
    machine.flows.set(fn, this.flow);
    this.locals = paths[0].slots.length - fn.type.params.length;
    const zeros = fn.locals.slice(fn.type.params.length).map((type) => ZEROS[WIDTHS[type]]);
    this.d.charge(paths.length * (1 + (zeros.length >> 3)));
    for (const { slots } of paths) slots.push(...zeros);
    this.open(this.locals, fn.type.results.length);
  }

  /** The paths that return, with the results in place of the arguments. */
  run(): Path[] {
    const { fn, flow } = this;
    while (this.labels.length > 0) {
      const instruction = fn.body[this.at];
      this.machine.blame?.turnTo(instruction);
      this.d.charge(1);
      if (flow.fuel[this.at] > 0) this.spendFuel(flow.fuel[this.at]);
      this.step(instruction);
      this.at = this.paths.length > 0 ? this.at + 1 : flow.armEnd[this.at];
    }
    return this.paths;
  }

  /** `paths` is empty only at an `else` or an `end`. */
  private step(instruction: Instruction): void {
    const { d, paths } = this;
    const { op, index, type } = instruction;
    const floor = () => paths[0].slots.length - type.params.length;
    switch (op.name) {
      case "block":
        this.open(floor(), type.results.length);
        break;
      case "loop": {
        this.discardDead(paths);
        const label = this.open(floor(), type.params.length);
        const mask = this.machine.turnsByBit ? this.flow.masks.get(this.at) : undefined;
        let queue: Queue = new LoopQueue(d, paths, this.machine.maxPaths);
        if (mask !== undefined) {
          queue = new MaskQueue(d, this.locals + mask, queue);
          this.paths = queue.nextTurn(paths);
          this.hasTurnedByBit = true;
        }
        label.loop = { at: this.at, queue, left: [] };
        break;
      }
      case "if": {
        const [entered, skipped] = splitByOperand(d, paths, this.machine.anyOf);
        this.open(floor(), type.results.length).skipped = this.followed(1, skipped);
        this.paths = this.followed(0, entered);
        break;
      }
      case "else":
        this.branch(0, paths);
        this.paths = this.label(0).skipped.splice(0);
        break;
      case "end":
        this.close();
        break;
      case "br":
      case "return":
        this.branch(op.name === "br" ? index : this.labels.length - 1, paths.splice(0));
        break;
      case "br_if": {
        const [taken, rest] = splitByOperand(d, paths, this.machine.anyOf);
        this.branch(index, this.followed(1, taken));
        this.paths = this.followed(0, rest);
        break;
      }
      case "br_table":
        for (const path of paths.splice(0)) this.branchByTable(instruction, path);
        break;
      case "unreachable":
        throw new Failure("trap", paths[0].when);
      case "call":
        this.discardDead(paths);
        this.paths = new Activation(this.machine, this.machine.program.functions[index], paths).run();
        break;
      default: {
        const { data, maxPaths, splitsByAddress = true } = this.machine;
        if (op.access === "load" && splitsByAddress && paths.length < maxPaths) {
          this.discardDead(paths);
          this.paths = paths.flatMap((path) => data.splitByAddress(instruction, path));
        }
        for (const path of this.paths) data.execute(instruction, path, this.locals);
      }
    }
  }

  private followed(successor: number, paths: Path[]): Path[] {
    const { program, follows } = this.machine;
    const isEntry = this.fn === program.functions[program.entry];
    return isEntry && follows && !follows(this.at, successor) ? [] : paths;
  }

  private spendFuel(amount: number): void {
    for (const path of this.paths) {
      path.fuel = spend(path.fuel, amount);
      // This ends every loop. Where only some of a path's inputs are over the limit, its exit finds them.
      if (leastSpent(path.fuel) > this.machine.program.rules.limits.fuel)
        throw new Failure("fuel", path.when);
    }
  }

  private label(depth: number): Label {
    return this.labels[this.labels.length - 1 - depth];
  }

  private open(floor: number, arity: number): Label {
    this.labels.push({ floor, arity, arrived: [], skipped: [] });
    return this.label(0);
  }

  private close(): void {
    const { loop, arrived, skipped } = this.label(0);
    if (!loop) {
      this.branch(0, [...this.paths, ...skipped]);
      this.labels.pop();
      this.join(arrived);
      return;
    }
    for (const path of this.paths) loop.left.push(path);
    if (loop.queue instanceof MaskQueue) this.discardDead(arrived, loop.at);
    const due = loop.queue.nextTurn(arrived.splice(0));
    if (due.length > 0) this.at = loop.at;
    else this.labels.pop();
    this.join(due.length > 0 ? due : loop.left);
  }

  private branch(depth: number, paths: readonly Path[]): void {
    const { floor, arity, arrived } = this.label(depth);
    for (const path of paths) {
      path.slots.splice(floor, path.slots.length - floor - arity);
      arrived.push(path);
    }
  }

  private branchByTable({ labels, index }: Instruction, path: Path): void {
    const { d } = this;
    const operand = path.slots.pop() as Word;
    d.charge(32);
    const last = constant(labels.length, 32);
    const isSmall = d.countOf(operand) !== undefined || !d.possibleBits(operand).includes(true, TABLE_BITS);
    const entry = numberIn(
      d,
      isSmall ? operand : select(d, less(d, operand, last, false), operand, last),
      path.when,
    );
    const target = d.mapLeaves(entry, (value) => d.leaf(labels[value] ?? index));
    const depths = [...new Set([index, ...labels])];
    for (const depth of d.valuesOf(target)) {
      if (this.followed(depths.indexOf(depth), [path]).length === 0) continue;
      const when = d.and(
        path.when,
        where(d, target, (other) => other === depth),
      );
      if (when !== FALSE) this.branch(depth, [narrowed(d, path, when)]);
    }
  }

  private join(paths: Path[]): void {
    const { program, maxPaths } = this.machine;
    // With only straight code left to run, merging would tangle results that are simpler to check apart.
    const nearExit = this.fn === program.functions[program.entry] && this.at > this.flow.lastSplit;
    if (this.labels.length > 0) this.discardDead(paths);
    // Not so where every position has left by an exit of its own: each would have all stores before it checked again.
    if (nearExit && !this.hasTurnedByBit) this.paths = paths;
    else this.paths = mergePaths(this.d, paths, nearExit ? 1 : maxPaths);
  }

  private discardDead(paths: readonly Path[], at = this.at): void {
    const live = this.flow.live[at].toString(2);
    this.d.charge((1 + paths.length) * (this.fn.locals.length >> 3));
    for (const local of this.fn.locals.keys()) {
      if (live[live.length - 1 - local] === "1") continue;
      for (const { slots } of paths) slots[this.locals + local] = DEAD;
    }
  }
}

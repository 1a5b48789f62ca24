import type { Abi } from "../../wasm/abi.js";
import { oracleLimits } from "../../wasm/limits.js";
import type { FunctionType, Instruction, Program, ProgramFunction } from "../../wasm/program.js";
import { casesOf } from "../prover/symbolic/cases.js";
import { type Bit, FALSE, not } from "../prover/symbolic/diagrams.js";
import { type Flow, flowOf } from "../prover/symbolic/flow.js";
import { loadedValue, storedBits, WIDTHS } from "../prover/symbolic/operations.js";
import { any, constant, less, select, times, type Word } from "../prover/symbolic/words.js";
import type { Dependence } from "./dependences.js";
import { Memory } from "./memory.js";
import { merged, narrowed, type Path } from "./paths.js";
import { type TermBudget, Terms, TooHard } from "./terms.js";
import { Values } from "./values.js";

/** Sets of input bits. No other bit can change an output byte, or whether one of the possible faults happens. */
export interface Slices {
  bytes: number[][];
  faults: number[][];
}

interface Label {
  /** A branch keeps the slots under `floor`, and moves the top `arity` down to there. */
  floor: number;
  arity: number;
  arrived: Path[];
  /** Whether a branch from inside it went further out. */
  wasLeft: boolean;
}

interface Frame {
  fn: ProgramFunction;
  flow: Flow;
  /** The slot of the first local. */
  locals: number;
  labels: Label[];
}

const ZEROS: Record<number, Word> = { 32: constant(0, 32), 64: constant(0, 64), 128: constant(0, 128) };

/** Runs a block task's program on all the inputs of a case at once, to learn what depends on what. */
export class Analysis {
  readonly terms: Terms;
  readonly #values: Values;
  readonly #memory: Memory;
  readonly #fuel: number;
  readonly #flows = new Map<ProgramFunction, Flow>();
  #faults = new Set<Dependence>();

  /** The budget is for all its cases together, which share their terms. */
  constructor(
    readonly program: Program,
    readonly abi: Abi,
    isOracle: boolean,
    budget: TermBudget,
  ) {
    this.terms = new Terms(budget);
    this.#values = new Values(this.terms);
    this.#memory = new Memory(this.terms, program, abi.memory, isOracle);
    this.#fuel = (isOracle ? oracleLimits(abi.rules) : abi.rules.limits).fuel;
  }

  /** `fixed` holds the case's bits, by their index. Throws TooHard. */
  slices(fixed: ReadonlyMap<number, number>): Slices {
    const { terms, program } = this;
    const { input, output } = this.abi.memory;
    const bitAt = (index: number): Bit => fixed.get(index) ?? terms.input(index);
    this.#memory.input = times(input.end - input.start, (byte) => times(8, (bit) => bitAt(8 * byte + bit)));
    this.#faults = new Set();
    const globals = program.globals.map(({ type, initial }) => constant(initial.value, WIDTHS[type]));
    const slots = [...globals, constant(input.start, 32), constant(output.start, 32)];
    const path = this.#call(program.functions[program.entry], {
      conditions: [],
      slots,
      stored: new Map(),
      fuel: 0,
    });
    // With no path left, every input faults, and the faults' slices will show it.
    const ofByte = (index: number) =>
      terms.dependenceOf(path ? this.#memory.byteAt(path, output.start + index) : []);
    const members = (set: Dependence) => terms.sets.members(set);
    return {
      bytes: times(output.end - output.start, ofByte).map(members),
      faults: [...this.#faults].map(members),
    };
  }

  /** Whether this fault happens depends on the path's conditions and on `operands` alone. */
  #mayFault(path: Path, ...operands: Word[]): void {
    this.#faults.add(this.terms.dependenceOf([...path.conditions, ...operands.flat()]));
  }

  #call(fn: ProgramFunction, path: Path): Path | null {
    const flow = this.#flows.get(fn) ?? flowOf(fn);
    this.#flows.set(fn, flow);
    const { params, results } = fn.type;
    const locals = path.slots.length - params.length;
    path.slots.push(...fn.locals.slice(params.length).map((type) => ZEROS[WIDTHS[type]]));
    const frame: Frame = { fn, flow, locals, labels: [] };
    return this.#labelled(frame, path, locals, results.length, () =>
      this.#branch(frame, this.#run(frame, 0, path), 0),
    );
  }

  /** Runs `body` under a new label, and gives the one path of all that arrived at the label. */
  #labelled(
    frame: Frame,
    entry: Path,
    floor: number,
    arity: number,
    body: (label: Label) => void,
  ): Path | null {
    const { conditions } = entry;
    const label: Label = { floor, arity, arrived: [], wasLeft: false };
    frame.labels.push(label);
    body(label);
    frame.labels.pop();
    const path = merged(this.terms, label.arrived, this.#memory.initial);
    // If nothing went further out, every input that came in is here again.
    return path && !label.wasLeft ? { ...path, conditions } : path;
  }

  #branch({ labels }: Frame, path: Path | null, depth: number): null {
    if (!path) return null;
    const [{ floor, arity, arrived }, ...inner] = labels.slice(labels.length - 1 - depth);
    for (const label of inner) label.wasLeft = true;
    path.slots.splice(floor, path.slots.length - arity - floor);
    arrived.push(path);
    return null;
  }

  /** Both parts of a path. Neither shares its slots or stores with the other. */
  #split(path: Path): [taken: Path | null, untaken: Path | null] {
    const condition = any(this.terms, path.slots.pop() as Word);
    return [narrowed(this.terms, path, condition), narrowed(this.terms, path, not(condition))];
  }

  /** From `start` to the `else` or `end` of its arm. Gives the path that runs into that. */
  #run(frame: Frame, start: number, entry: Path | null): Path | null {
    const {
      fn: { body },
      flow,
    } = frame;
    let path = entry;
    for (let at = start; path; at++) {
      const instruction = body[at];
      const { op, index } = instruction;
      this.terms.sets.maker = instruction;
      this.terms.charge(4);
      path.fuel += flow.fuel[at];
      if (path.fuel > this.#fuel) {
        throw new TooHard(
          "The analysis cannot show that every input stays within the fuel. Give each loop a fixed number of turns, or do less.",
        );
      }
      if (op.name === "else" || op.name === "end") break;
      if (op.immediate === "block") {
        const armEnd = flow.armEnd[at];
        const end = body[armEnd].op.name === "else" ? flow.armEnd[armEnd] : armEnd;
        path = this.#structure(frame, path, at, armEnd, end);
        at = end;
      } else if (op.name === "br") path = this.#branch(frame, path, index);
      else if (op.name === "return") path = this.#branch(frame, path, frame.labels.length - 1);
      else if (op.name === "br_if") {
        const [taken, untaken] = this.#split(path);
        this.#branch(frame, taken, index);
        path = untaken;
      } else if (op.name === "br_table") path = this.#branchByTable(frame, path, instruction);
      else if (op.name === "call") path = this.#call(this.program.functions[index], path);
      else if (op.name === "unreachable") {
        this.#mayFault(path);
        path = null;
      } else this.#execute(instruction, path, frame.locals);
    }
    return path;
  }

  #structure(frame: Frame, path: Path, at: number, armEnd: number, end: number): Path | null {
    const { op, type } = frame.fn.body[at];
    const floor = path.slots.length - type.params.length - (op.name === "if" ? 1 : 0);
    return this.#labelled(frame, path, floor, type.results.length, (label) => {
      if (op.name === "loop") this.#repeat(frame, path, at + 1, label, type);
      else {
        const [first, second] = op.name === "if" ? this.#split(path) : [path, null];
        this.#branch(frame, this.#run(frame, at + 1, first), 0);
        this.#branch(frame, armEnd === end ? second : this.#run(frame, armEnd + 1, second), 0);
      }
      this.terms.sets.maker = frame.fn.body[at];
    });
  }

  /** Leaves at the label the paths that ran out of the loop's end. Each turn uses fuel, so this ends. */
  #repeat(frame: Frame, entry: Path, start: number, label: Label, type: FunctionType): void {
    const left: Path[] = [];
    label.arity = type.params.length;
    for (
      let path: Path | null = entry;
      path;
      path = merged(this.terms, label.arrived.splice(0), this.#memory.initial)
    ) {
      const finished = this.#run(frame, start, path);
      if (finished) left.push(finished);
    }
    label.arrived = left;
  }

  #branchByTable(frame: Frame, path: Path, { labels, index: otherwise }: Instruction): null {
    const d = this.terms;
    const [operand, last] = [path.slots.pop() as Word, constant(labels.length, 32)];
    const byDepth = new Map<number, Bit>();
    for (const { value, when } of casesOf(
      d,
      select(d, less(d, operand, last, false), operand, last).slice(0, 32 - Math.clz32(labels.length)),
    )) {
      const depth = labels[value] ?? otherwise;
      byDepth.set(depth, d.or(byDepth.get(depth) ?? FALSE, when));
    }
    // A part may be the path itself, which a branch changes, so all are made first.
    const parts = [...byDepth].map(([depth, when]) => ({ depth, part: narrowed(d, path, when) }));
    for (const { depth, part } of parts) this.#branch(frame, part, depth);
    return null;
  }

  #execute(instruction: Instruction, path: Path, locals: number): void {
    const { op, index } = instruction;
    const { slots } = path;
    const pop = (count: number) => slots.splice(slots.length - count);
    if (op.immediate === "local" || op.immediate === "global") {
      const slot = op.immediate === "local" ? locals + index : index;
      if (op.name.endsWith("get")) slots.push(slots[slot]);
      else slots[slot] = op.name === "local.tee" ? slots[slots.length - 1] : (slots.pop() as Word);
    } else if (op.name === "drop") slots.pop();
    else if (op.name === "select") {
      const [a, b, condition] = pop(3);
      slots.push(select(this.terms, any(this.terms, condition), a, b));
    } else if (op.access) {
      const [address, value] = pop(op.params.length);
      const { index, start } = this.#values.indexAndStart(address);
      const moved = { ...instruction, offset: instruction.offset + start };
      const { bits, mayFault } =
        op.access === "load"
          ? this.#memory.load(path, moved, index)
          : this.#memory.store(path, moved, index, storedBits(instruction, value));
      if (mayFault) this.#mayFault(path, address);
      if (op.access === "load") slots.push(loadedValue(instruction, bits, value));
    } else if (op.name !== "nop") {
      const operands = pop(op.params.length);
      const { result, mayTrap } = this.#values.of(instruction, operands);
      if (mayTrap) this.#mayFault(path, ...operands);
      slots.push(result);
    }
  }
}

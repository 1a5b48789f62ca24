import type { Instruction, Program, ProgramFunction } from "../../wasm/program.js";
import { DataInstructions } from "../prover/symbolic/data-instructions.js";
import { TRUE } from "../prover/symbolic/diagrams.js";
import { Failure, forbid } from "../prover/symbolic/failure.js";
import { type Flow, flowOf } from "../prover/symbolic/flow.js";
import { leastSpent, NO_FUEL_SPENT, overLimit, spend } from "../prover/symbolic/fuel.js";
import type { LazyDiagrams } from "../prover/symbolic/lazy-diagrams.js";
import type { Memory } from "../prover/symbolic/memory.js";
import { WIDTHS } from "../prover/symbolic/operations.js";
import { DEAD } from "../prover/symbolic/paths.js";
import { constant, equal, type Word } from "../prover/symbolic/words.js";
import { type Lane, merge, split } from "./lane.js";
import { isNonZero, MaskOperations } from "./mask-operations.js";
import { scannedLocals, Turns } from "./turns.js";

export interface MergedCall {
  program: Program;
  args: readonly Word[];
  memory: Memory;
  fuel: number;
  /** Told of each instruction before it runs. */
  turnTo(instruction: Instruction): void;
}

interface Machine extends MergedCall {
  d: LazyDiagrams;
  data: DataInstructions;
  masks: MaskOperations;
  flows: Map<ProgramFunction, Flow>;
}

interface Label {
  /** A branch keeps the slots under `floor`, and moves the top `arity` down to there. */
  floor: number;
  arity: number;
  /** Where a branch leads. */
  target: number;
  arrived: Lane | null;
  /** The inputs that did not enter an `if`, or that have run out of a loop's end. */
  aside: Lane | null;
  turns?: Turns;
}

/**
 * Calls `run` on all inputs at once, and leaves its stores in `memory`. Unlike the string prover, it merges
 * wherever control joins. Throws a Failure if any input traps, or breaks a rule of memory or fuel.
 */
export function runMerged(d: LazyDiagrams, call: MergedCall): void {
  const { program, args, memory } = call;
  const globals = program.globals.map(({ type, initial }) => constant(initial.value, WIDTHS[type]));
  const start = { when: TRUE, slots: [...globals, ...args], fuel: NO_FUEL_SPENT, filled: 0n, guards: [] };
  const machine = {
    ...call,
    d,
    data: new DataInstructions(d, memory, (bits) => isNonZero(d, bits)),
    masks: new MaskOperations(d),
    flows: new Map(),
  };
  const end = runFunction(machine, program.functions[program.entry], start);
  if (end?.when !== TRUE) throw new Error("The diagrams lost some inputs.");
  forbid(d, "fuel", TRUE, overLimit(d, end.fuel, call.fuel));
}

/** `entering` holds the arguments on top, and what is returned holds the results in their place. */
function runFunction(machine: Machine, fn: ProgramFunction, entering: Lane): Lane | null {
  const { d, data, masks, flows } = machine;
  const flow = flows.get(fn) ?? flowOf(fn);
  flows.set(fn, flow);
  const locals = entering.slots.length - fn.type.params.length;
  d.charge(1 + fn.locals.length);
  entering.slots.push(...fn.locals.slice(fn.type.params.length).map((type) => constant(0, WIDTHS[type])));

  const labels: Label[] = [];
  const label = (depth: number) => labels[labels.length - 1 - depth];
  const open = (floor: number, arity: number, target: number): Label => {
    labels.push({ floor, arity, target, arrived: null, aside: null });
    return label(0);
  };
  const branch = (depth: number, lane: Lane | null) => {
    if (!lane) return;
    const to = label(depth);
    lane.slots.splice(to.floor, lane.slots.length - to.floor - to.arity);
    if (to !== labels[0]) {
      const live = flow.live[to.target].toString(2);
      d.charge(1 + (fn.locals.length >> 3));
      for (const local of fn.locals.keys())
        if (live[live.length - 1 - local] !== "1") lane.slots[locals + local] = DEAD;
    }
    to.arrived = merge(d, to.arrived, lane);
  };
  const splitByOperand = (lane: Lane) => split(d, lane, isNonZero(d, lane.slots.pop() as Word));

  let at = 0;
  const close = (lane: Lane | null): Lane | null => {
    const closing = label(0);
    if (!closing.turns) {
      branch(0, closing.aside);
      branch(0, lane);
      return (labels.pop() as Label).arrived;
    }
    closing.aside = merge(d, closing.aside, lane);
    const due = closing.turns.next(closing.arrived);
    closing.arrived = null;
    if (!due) return (labels.pop() as Label).aside;
    at = closing.target;
    return due;
  };
  const step = ({ op, index, type, labels: depths }: Instruction, lane: Lane): Lane | null => {
    const floor = () => lane.slots.length - type.params.length;
    switch (op.name) {
      case "block":
        open(floor(), type.results.length, flow.armEnd[at]);
        return lane;
      case "loop": {
        const body = fn.body.slice(at, flow.armEnd[at]);
        d.charge(body.length);
        const scanned = scannedLocals(body).filter((local) => (flow.live[at] >> BigInt(local)) & 1n);
        const turns = new Turns(
          d,
          lane,
          scanned.map((local) => locals + local),
        );
        open(floor(), type.params.length, at).turns = turns;
        return turns.next(lane);
      }
      case "if": {
        const [entered, skipped] = splitByOperand(lane);
        const armEnd = flow.armEnd[at];
        const end = fn.body[armEnd].op.name === "else" ? flow.armEnd[armEnd] : armEnd;
        open(floor(), type.results.length, end).aside = skipped;
        return entered;
      }
      case "br":
      case "return":
        branch(op.name === "br" ? index : labels.length - 1, lane);
        return null;
      case "br_if": {
        const [taken, rest] = splitByOperand(lane);
        branch(index, taken);
        return rest;
      }
      case "br_table": {
        const operand = lane.slots.pop() as Word;
        let rest: Lane | null = lane;
        for (const [value, depth] of depths.entries()) {
          if (!rest) break;
          d.charge(32);
          const parts = split(d, rest, equal(d, operand, constant(value, 32)));
          branch(depth, parts[0]);
          rest = parts[1];
        }
        branch(index, rest);
        return null;
      }
      case "unreachable":
        throw new Failure("trap", lane.when);
      case "call":
        return runFunction(machine, machine.program.functions[index], lane);
      default:
        if (!masks.execute(fn.body[at], lane)) data.execute(fn.body[at], lane, locals);
        return lane;
    }
  };

  open(locals, fn.type.results.length, fn.body.length - 1);
  let lane: Lane | null = entering;
  while (labels.length > 0) {
    const instruction = fn.body[at];
    machine.turnTo(instruction);
    d.charge(1);
    if (lane && flow.fuel[at] > 0) {
      lane.fuel = spend(lane.fuel, flow.fuel[at]);
      // This ends every loop. Where only some inputs are over the limit, the end of the call finds them.
      if (leastSpent(lane.fuel) > machine.fuel) throw new Failure("fuel", lane.when);
    }
    if (instruction.op.name === "end") lane = close(lane);
    else if (instruction.op.name === "else") {
      branch(0, lane);
      lane = label(0).aside;
      label(0).aside = null;
    } else lane = step(instruction, lane as Lane);
    at = lane ? at + 1 : flow.armEnd[at];
  }
  return lane;
}

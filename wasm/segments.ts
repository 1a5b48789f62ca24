import type { Instruction, ProgramFunction } from "./program.js";

const JUMPS = new Set(["if", "else", "br", "br_if", "br_table", "return"]);
/** The instruction after one of these can be reached from elsewhere, or be skipped. */
const ENDS_SEGMENT = new Set([...JUMPS, "loop", "end", "unreachable"]);
const FREE_OF_FUEL = new Set(["block", "loop", "end"]);

/**
 * Splits a function into runs of instructions. Invariant: barring a trap, a segment runs whole or not at
 * all, so counting entries to segments counts every instruction. An `else` closes the first arm's last
 * segment, and so counts only when that arm runs into it.
 */
export function segmentsOf(fn: ProgramFunction): Instruction[][] {
  const segments: Instruction[][] = [];
  let current: Instruction[] = [];
  for (const instruction of fn.body) {
    current.push(instruction);
    if (!ENDS_SEGMENT.has(instruction.op.name)) continue;
    segments.push(current);
    current = [];
  }
  return segments;
}

/** How many of these instructions count against the limit on executed instructions. */
export function fuelOf(instructions: readonly Instruction[]): number {
  return instructions.filter(({ op }) => !FREE_OF_FUEL.has(op.name)).length;
}

/** The loops that some branch names. */
export function repeatingLoops(fn: ProgramFunction): Set<Instruction> {
  const open: Instruction[] = [];
  const repeating = new Set<Instruction>();
  for (const instruction of fn.body) {
    const { op, index, labels } = instruction;
    if (op.immediate === "block") open.push(instruction);
    else if (op.name === "end") open.pop();
    else if (op.immediate === "label" || op.immediate === "labels") {
      for (const target of [...labels, index].map((depth) => open[open.length - 1 - depth])) {
        if (target?.op.name === "loop") repeating.add(target);
      }
    }
  }
  return repeating;
}

/** How many jumps an instruction adds to its function's flow graph. Each entry of a table is one. */
export function edgesOf({ op, labels }: Instruction): number {
  return JUMPS.has(op.name) ? labels.length + 1 : 0;
}

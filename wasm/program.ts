import type { Rules } from "../rules/rules.js";
import type { Opcode, ValueType } from "./opcodes.js";

export interface FunctionType {
  params: readonly ValueType[];
  results: readonly ValueType[];
}

export interface Instruction {
  op: Opcode;
  /** Where it starts in the module's bytes. */
  position: number;
  /** Its whole encoding. */
  bytes: Uint8Array;
  /** The label depth (for `br_table`, the default), or the index of the function, local, global or lane. */
  index: number;
  /** The static offset of a load or store. */
  offset: number;
  /** The unsigned bits of a constant; for `v128.const` and `i8x16.shuffle`, the 16 bytes, little-endian. */
  value: bigint;
  /** The label depths of a `br_table`, without the default. */
  labels: readonly number[];
  /** The type of a `block`, `loop` or `if`. */
  type: FunctionType;
}

export interface ProgramFunction {
  type: FunctionType;
  /** Parameters first. */
  locals: readonly ValueType[];
  /** With its closing `end`. */
  body: readonly Instruction[];
}

export interface ProgramGlobal {
  type: ValueType;
  mutable: boolean;
  /** A constant instruction. */
  initial: Instruction;
}

export interface DataSegment {
  address: number;
  bytes: Uint8Array;
}

/** A decoded module. Only `admit` makes one, so it is valid and within the limits. */
export interface Program {
  /** Those under which it was admitted, and so is run and costed. */
  rules: Rules;
  bytes: Uint8Array;
  functions: readonly ProgramFunction[];
  globals: readonly ProgramGlobal[];
  /** Later segments overwrite earlier ones. */
  data: readonly DataSegment[];
  /** The index of the function exported as `run`. */
  entry: number;
  /** What counts against the size limit. */
  size: number;
}

/** The indices of `run` and of all that it can call, callees before their callers. */
export function reachableFunctions(program: Program): number[] {
  const found = new Set<number>();
  const visit = (index: number): void => {
    if (found.has(index)) return;
    for (const instruction of program.functions[index].body) {
      if (instruction.op.name === "call") visit(instruction.index);
    }
    found.add(index);
  };
  visit(program.entry);
  return [...found];
}

import type { Code } from "./assembler.js";
import type { ModuleBuilder, Scope } from "./module-builder.js";
import type { Instruction } from "./program.js";

/** Watches a program run, without changing what it computes. All its code leaves the stack as it was. */
export interface Probe {
  /** Goes before each call. `group` leaves the i32 index of the input's class. */
  beforeCall(group: Code): Code;
  /** Goes before an instruction of the program, whose operands are then on the stack. */
  before(instruction: Instruction, scope: Scope): Code;
  /** Goes after each call that did not fault. */
  afterCall?(scope: Scope): Code;
}

/** Makes a probe, which first reserves in the module whatever it needs. */
export type AttachProbe = (builder: ModuleBuilder) => Probe;

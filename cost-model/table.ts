import { groupsByOpcode, type OpcodeGroup, type Rules } from "../rules/rules.js";
import type { Instruction } from "../wasm/program.js";

/** Admission has refused any opcode that is in no group. */
export function groupOf(rules: Rules, { op }: Instruction): OpcodeGroup {
  return groupsByOpcode(rules).get(op.name) as OpcodeGroup;
}

/** `previous` is the instruction before it in the function's body. */
export function weightOf(rules: Rules, instruction: Instruction, previous: Instruction | undefined): number {
  const { name } = instruction.op;
  if (previous?.op.name.endsWith(".const")) {
    if (/\.div_[su]$/.test(name)) return rules.cost.divideByConstant;
    if (/\.rem_[su]$/.test(name)) return rules.cost.remainderByConstant;
  }
  return groupOf(rules, instruction).weight;
}

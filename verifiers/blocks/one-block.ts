import { UsageError } from "../../base/errors.js";
import type { Abi } from "../../wasm/abi.js";
import type { Fault } from "../../wasm/fault.js";
import type { GuardedProgram } from "../../wasm/guarded-program.js";
import { formatBytes } from "../strings/notation.js";

/** A block task's program, called one block at a time with every guard in place. */
export function outputOf(program: GuardedProgram, { memory }: Abi, block: Uint8Array): Uint8Array | Fault {
  program.input.set(block);
  const outcome = program.call(memory.input.start);
  return "fault" in outcome ? outcome.fault : program.page.slice(memory.output.start, memory.output.end);
}

/** Throws if the reference itself fails, since that says nothing of a submission. */
export function expectedOf(reference: GuardedProgram, abi: Abi, block: Uint8Array): Uint8Array {
  const output = outputOf(reference, abi, block);
  if (output instanceof Uint8Array) return output;
  throw new UsageError(
    `The task's oracle fails on input ${formatBytes(block)} (${output.text}). Mend oracle.ts.`,
  );
}

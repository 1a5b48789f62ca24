import { createHash } from "node:crypto";
import { UsageError } from "../../../base/errors.js";
import { expectedOf } from "../../../verifiers/blocks/one-block.js";
import { formatBytes } from "../../../verifiers/strings/notation.js";
import { admitted } from "../../../wasm/admit.js";
import { GuardedProgram } from "../../../wasm/guarded-program.js";
import type { Task } from "../task.js";
import type { Decoder } from "./blocks.js";
import type { Outcome } from "./program.js";

const MASK_BYTES = 8;

/**
 * Other software scans whole documents, not blocks with a state. So it is given no input, and gives a text of its
 * own: each block of that, followed by what should be the oracle's second mask, the one after `strings`.
 */
export function compareStream(
  { definition, abi, modules, id }: Task,
  scan: Decoder,
): Outcome | { difference: string } {
  if (definition.kind !== "block" || !definition.stateBytes) throw new UsageError(`${id} carries no state.`);
  const { inputBytes, stateBytes } = definition;
  const oracle = new GuardedProgram(admitted(modules.oracle, abi, "oracle"), abi, { isOracle: true });
  const { software, outputs } = scan(Buffer.alloc(0));
  const textBytes = inputBytes - stateBytes;
  const inputs = outputs.length / (textBytes + MASK_BYTES);
  if (inputs < 1 || !Number.isInteger(inputs)) return { difference: `${software} gave no whole blocks.` };
  const block = new Uint8Array(inputBytes);
  for (let at = 0; at < outputs.length; at += textBytes + MASK_BYTES) {
    block.set(outputs.subarray(at, at + textBytes), stateBytes);
    const output = expectedOf(oracle, abi, block);
    const ours = output.subarray(stateBytes + MASK_BYTES, stateBytes + 2 * MASK_BYTES);
    const theirs = outputs.subarray(at + textBytes, at + textBytes + MASK_BYTES);
    if (!theirs.equals(ours))
      return {
        difference: `On ${formatBytes(block)}, the oracle marks ${formatBytes(ours)}, and ${software} marks ${formatBytes(theirs)}.`,
      };
    block.set(output.subarray(0, stateBytes));
  }
  return { schema: 1, software, inputs, sha256: createHash("sha256").update(outputs).digest("hex") };
}

import { UsageError } from "../../base/errors.js";
import type { Rules } from "../../rules/rules.js";
import { type Abi, memoryWithInput } from "../../wasm/abi.js";

export const MOST_BLOCK_BYTES = 256;

export interface BlockShape {
  inputBytes: number;
  outputBytes: number;
}

/** Both addresses are the same for every block task under the same rules. */
export function blockAbi({ inputBytes, outputBytes }: BlockShape, rules: Rules): Abi {
  const start = rules.layout.dataStart - MOST_BLOCK_BYTES;
  if (rules.layout.inputStart + MOST_BLOCK_BYTES > start) {
    throw new UsageError(
      `Rules ${rules.version} have no room for a block task. Set "rules" to 2 in task.json.`,
    );
  }
  const memory = memoryWithInput(rules, inputBytes, { start, end: start + outputBytes });
  return { rules, input: "i32", takesOut: true, returns: null, memory, floatArithmetic: true };
}

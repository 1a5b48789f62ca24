import type { Rules } from "../../rules/rules.js";
import { type Abi, memoryWithInput } from "../../wasm/abi.js";

/** A step sees this many bytes of the string. */
export const WINDOW_BYTES = 64;

/** The most that one step can write. */
export const OUTPUT_BYTES = 160;

export function stepAbi(rules: Rules): Abi {
  const { dataStart } = rules.layout;
  const memory = memoryWithInput(rules, WINDOW_BYTES, { start: dataStart - OUTPUT_BYTES, end: dataStart });
  return { rules, input: "i32", takesOut: true, returns: "i32", memory, floatArithmetic: false };
}

import type { Rules } from "../../rules/rules.js";
import { type Abi, memoryWithInput } from "../../wasm/abi.js";
import { asm, type Code } from "../../wasm/assembler.js";

/** A step sees this many bytes of the string. */
export const WINDOW_BYTES = 64;

/** The most that one step can write. */
export const OUTPUT_BYTES = 160;

/** What `left` is while the string goes on past the window. */
export const MORE_LEFT = WINDOW_BYTES + 1;

export const leftOf = (remaining: number): number => Math.min(remaining, MORE_LEFT);

/** `leftOf`, in WebAssembly. */
export const leftCode = (remaining: Code): Code =>
  asm`${remaining} i32.const ${MORE_LEFT} ${remaining} i32.const ${MORE_LEFT} i32.lt_u select`;

/** Rules 1 pad a string's end. Later rules tell a step where it is. */
export const takesLeft = (rulesVersion: number): boolean => rulesVersion >= 2;

/** The lengths of strings and tokens are multiples of this. */
export const unitOf = (padding?: Uint8Array): number => padding?.length ?? 1;

export function stepAbi(rules: Rules): Abi {
  const { dataStart } = rules.layout;
  const memory = memoryWithInput(rules, WINDOW_BYTES, { start: dataStart - OUTPUT_BYTES, end: dataStart });
  return {
    rules,
    input: "i32",
    takesOut: true,
    takesLeft: takesLeft(rules.version),
    returns: "i32",
    memory,
    floatArithmetic: false,
  };
}

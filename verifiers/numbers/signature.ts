import type { Rules } from "../../rules/rules.js";
import { type Abi, outputOnlyMemory } from "../../wasm/abi.js";

/** What a number task's `run` takes and gives. Its domain is the inputs whose bits are below 2^domainBits. */
export interface NumberSignature {
  input: "u32" | "f32";
  /** For "f32", any NaN equals any other. */
  output: "text" | "u32" | "f32";
  domainBits: number;
}

const TEXT_BYTES = 32;

export function abiOf({ input, output }: NumberSignature, rules: Rules): Abi {
  return {
    rules,
    input: input === "f32" ? "f32" : "i32",
    takesOut: output === "text",
    returns: output === "f32" ? "f32" : "i32",
    memory: outputOnlyMemory(rules, TEXT_BYTES),
    floatArithmetic: true,
  };
}

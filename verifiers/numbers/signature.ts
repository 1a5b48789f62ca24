import { type Abi, NUMBER_TASK_MEMORY } from "../../wasm/abi.js";

/** What a number task's `run` takes and gives. Its domain is the inputs whose bits are below 2^domainBits. */
export interface NumberSignature {
  input: "u32" | "f32";
  /** For "f32", any NaN equals any other. */
  output: "text" | "u32" | "f32";
  domainBits: number;
}

export function abiOf({ input, output }: NumberSignature): Abi {
  return {
    input: input === "f32" ? "f32" : "i32",
    takesOut: output === "text",
    returns: output === "f32" ? "f32" : "i32",
    memory: NUMBER_TASK_MEMORY,
    floatArithmetic: true,
  };
}

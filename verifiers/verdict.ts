import type { Fault } from "../wasm/fault.js";

/** Part of every cache key and record. Raise it whenever a verdict or a counterexample could change. */
export const VERIFIER_VERSION = 2;

/** One failing input, in the task's own terms. `jbench try --input` accepts `input`. */
export interface Counterexample {
  input: string;
  expected: string;
  /** The wrong result, or what happened in its place, such as "trap: divide by zero". */
  actual: string;
  /** Present if `actual` is what happened, and no result. */
  fault?: Fault["kind"];
}

/** The outcome of checking a whole domain. `inputsChecked` is null where the domain is infinite. */
export type Proof =
  | { verdict: "proven"; inputsChecked: number | null }
  | { verdict: "wrong"; counterexample: Counterexample }
  /** `position` is that of the instruction to blame, in the module's bytes. */
  | { verdict: "undecided"; reason: string; position?: number };

export interface Progress {
  done: number;
  total: number;
}

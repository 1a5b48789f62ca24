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
  /** On a block task, the first output byte that differs, such as "byte 21 (pixel 5, green)". */
  firstDifference?: string;
  /** On a block task, how many of the workload's inputs fail. */
  failuresByClass?: { name: string; failed: number; of: number }[];
}

export type Method = "sweep" | "diagrams" | "slices";

/** The outcome of checking a whole domain. `inputsChecked` is null where there are too many to count. */
export type Proof =
  | { verdict: "proven"; inputsChecked: number | null; method?: Method }
  | { verdict: "wrong"; counterexample: Counterexample }
  /** In the module's bytes, `position` is the instruction to blame, and `pathEnd` ends the path that it is on. */
  | {
      verdict: "undecided";
      reason: string;
      position?: number;
      /** No lower tier can decide it. Absent where no budget would help. */
      leastTier?: number;
      pathEnd?: number;
    };

export interface Progress {
  done: number;
  total: number;
  /** The path that a step's proof is waiting for. */
  path?: {
    /** As `pathEnd`. */
    end: number;
    /** Where that is in the source, such as "solution.ts:12". */
    place?: string;
    /** The share of its budget, unless it runs on another machine. */
    spent?: number;
  };
}

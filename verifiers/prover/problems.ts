import { UsageError } from "../../base/errors.js";
import type { Abi } from "../../wasm/abi.js";
import type { TaskLabel } from "../parts.js";
import type { InputString } from "../strings/batch.js";

/** What a proof may use. Neither is a time, so a module gets the same verdict everywhere. */
export interface Budget {
  /** Operations on diagrams, and instructions executed. */
  steps: number;
  /** Nodes of the diagrams, at about 20 bytes each. */
  nodes: number;
}

/** For a proof of equality. */
export const DEFAULT_BUDGET: Budget = { steps: 128_000_000, nodes: 25_000_000 };

/** What each part of a step's proof may use, from tier 1 up. */
export const TIER_BUDGETS: readonly Budget[] = [
  { steps: 224_000_000, nodes: 32_000_000 },
  { steps: 896_000_000, nodes: 64_000_000 },
  { steps: 3_584_000_000, nodes: 128_000_000 },
];

export function budgetOf(tier = 1): Budget {
  const budget = TIER_BUDGETS[tier - 1];
  if (!budget) throw new UsageError(`There is no tier ${tier}. Use one from 1 to ${TIER_BUDGETS.length}.`);
  return budget;
}

/** The steps of all attempts together, and the nodes of the largest. */
export type Work = Budget;

export interface TokenSpec {
  abi: Abi;
  /** The compiled one-token spec. It gives `consumed | written << 8`, -1 invalid or, with padding, -2 incomplete. */
  spec: Uint8Array;
  /**
   * The token that follows a string's end. Every string and token is a multiple of its length: 1, 2, 4 or 8.
   * There is none exactly if the ABI takes `left`.
   */
  padding?: Uint8Array;
}

export interface StepProblem extends TokenSpec {
  /** A module that is admitted under `abi`. */
  module: Uint8Array;
  task?: TaskLabel;
  /** Of each part. By default, that of the tier. */
  budget?: Budget;
}

export interface EqualityProblem {
  /** A module that is admitted under `abi`. */
  module: Uint8Array;
  /** A module that is right on the whole domain, and keeps the same rules. */
  reference: Uint8Array;
  abi: Abi;
  /** The inputs are 0 to 2^bits - 1. */
  bits: number;
  /** The input's bits, the most decisive first. By default from the highest down. It affects only the work. */
  order?: readonly number[];
  budget?: Budget;
}

export type Fault =
  | "trap"
  | "fuel"
  | "store"
  | "load"
  /** It answers invalid, and the string is valid. */
  | "invalid"
  /** It consumes nothing. */
  | "progress"
  /** It consumes something other than whole, valid tokens, or gives the wrong length for its output. */
  | "length"
  | "output";

export type Outcome<Input> = { work: Work } & (
  | { verdict: "proven" }
  | { verdict: "refuted"; input: Input; fault: Fault }
  | {
      verdict: "undecided";
      /** `Instruction.position` of the instruction that took the most work, or that is not modelled. */
      position: number;
      /** For a step: that of the instruction at which the path in question ends. */
      pathEnd?: number;
      /** What happened and what to try instead, in whole sentences. */
      reason: string;
    }
);

/** A refutation is a whole string, never empty, whose first step breaks the rules. It is valid where possible. */
export type StepOutcome = Outcome<InputString>;

/** A refutation is an input's bits, unsigned. */
export type EqualityOutcome = Outcome<number>;

export interface ProofOptions {
  /** Stops the proof, which then rejects with the signal's reason. */
  signal?: AbortSignal;
}

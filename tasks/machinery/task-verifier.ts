import type { Charge } from "../../cost-model/meter.js";
import type { ProofContext, TaskLabel } from "../../verifiers/parts.js";

import type { Counterexample, Proof } from "../../verifiers/verdict.js";
import type { Abi } from "../../wasm/abi.js";
import type { Instruction, Program } from "../../wasm/program.js";

/** All that it takes to check and cost a program. */
export interface Materials<D> {
  definition: D;
  abi: Abi;
  modules: { oracle: Uint8Array; workload: Uint8Array };
  /** The given, if it may stand in for the oracle. Only `standIn` in certificate.ts may decide that. */
  standIn?: Uint8Array;
  /** Absent while the task is being frozen. */
  label?: TaskLabel;
}

/** What a program spends on the workload. */
export interface Measurement {
  charges: Charge[];
  /** `units` is the class's calls, or its bytes of input. `overhead` is what the harness's own loop costs on it. */
  classes: { name: string; units: number; overhead: number }[];
}

export type Screening =
  { measurement: Measurement; inputsChecked: number | null } | { counterexample: Counterexample };

/** One input's result. `cost` is null after a fault, and has no flips from earlier calls. */
export interface Attempt extends Counterexample {
  right: boolean;
  cost: number | null;
}

export type Certification =
  | { verdict: "proven"; inputsChecked: number | null; outputsSha256: string | null }
  | Exclude<Proof, { verdict: "proven" }>;

/** One way through a step, and what the workload spends on it. */
export interface PathUse {
  /** The instruction by which a reader knows it. */
  end: Instruction;
  steps: number;
  /** Of input. */
  bytes: number;
  /** With the harness's loop. */
  cost: number;
  /** Paths with the same number are proven together, on one budget. */
  part: number;
  /** Present if the proof was asked for. `budgetShare` is that of the whole part. */
  proof?: { verdict: Proof["verdict"]; budgetShare: number };
}

/** Checks and costs programs for one task version. */
export interface TaskVerifier {
  /** Does the part of a first screen that needs no program, for a caller that is waiting for one. */
  prepare?(): void;
  /** Tries the remembered inputs first, and skips any that is no input of the task. */
  screen(program: Program, remembered: readonly string[]): Screening;
  prove(program: Program, context: ProofContext): Promise<Proof>;
  /** For a program that passes the screen, counting only one class if that is given. With a context, it proves too. */
  paths?(program: Program, onlyClass?: number, context?: ProofContext): Promise<PathUse[]>;
  /** Throws a UsageError if `input` is no input of the task. */
  attempt(program: Program, input: string): Attempt;
  /** What is wrong with the task itself, if its oracle breaks a condition of its kind. */
  brokenCondition?(context: Pick<ProofContext, "signal">): Promise<string | undefined>;
  /** The given against the oracle, on the whole domain. */
  certify(given: Uint8Array, context: ProofContext): Promise<Certification>;
}

/** Gives what `derive` would, perhaps from an earlier process. It must be plain data that the task alone decides. */
export type Keep = <T>(name: string, derive: () => T) => T;

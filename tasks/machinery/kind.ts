import type { Charge } from "../../cost-model/meter.js";
import type { SweepContext } from "../../verifiers/sweep.js";
import type { Counterexample, Proof } from "../../verifiers/verdict.js";
import type { Program } from "../../wasm/program.js";
import type { Definition } from "./definition.js";
import type { Materials } from "./task.js";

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

/** Checks and costs programs for one task version. */
export interface TaskVerifier {
  /** Does the part of a first screen that needs no program, for a caller that is waiting for one. */
  prepare?(): void;
  /** Tries the remembered inputs first, and skips any that is no input of the task. */
  screen(program: Program, remembered: readonly string[]): Screening;
  prove(program: Program, context: SweepContext): Promise<Proof>;
  /** Throws a UsageError if `input` is no input of the task. */
  attempt(program: Program, input: string): Attempt;
  /** The given against the oracle, on the whole domain. */
  certify(given: Uint8Array, context: SweepContext): Promise<Certification>;
}

/** The parts of TASK.md that differ between kinds, in Markdown without headings. */
export interface KindNotes {
  signature: string;
  memory: string;
  workload: string;
  proof: string;
  /** Something that `jbench try --input` takes. */
  exampleInput: string;
}

/** Gives what `derive` would, perhaps from an earlier process. It must be plain data that the task alone decides. */
export type Keep = <T>(name: string, derive: () => T) => T;

/** What differs between number tasks and string tasks. */
export interface TaskKind<D extends Definition = Definition> {
  /** Runs the task's workload module. The bytes are what `workloadSha256` pins. */
  drawWorkload(definition: D, module: Uint8Array, oracle: Uint8Array): Uint8Array;
  /** `workload` is called only when a program is costed. */
  verifier(materials: Materials<D>, workload: () => Uint8Array, keep?: Keep): TaskVerifier;
  /** A counterexample or an attempt, as a person would like to read it. */
  inOwnTerms(definition: D, counterexample: Counterexample): Counterexample;
  notes(definition: D): KindNotes;
}

/** Loaded on demand, so that a grade loads only the verifier that it needs. */
export async function kindOf({ kind }: Definition): Promise<TaskKind> {
  if (kind === "string") return (await import("./strings/kind.js")).stringKind;
  return (await import("./numbers/kind.js")).numberKind;
}

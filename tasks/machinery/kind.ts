import type { z } from "zod";
import type { Rules } from "../../rules/rules.js";
import type { Counterexample } from "../../verifiers/verdict.js";
import type { Abi } from "../../wasm/abi.js";
import type { Keep, Materials, TaskVerifier } from "./task-verifier.js";

/** The parts of TASK.md that differ between kinds, in Markdown without headings. */
export interface KindNotes {
  signature: string;
  memory: string;
  workload: string;
  proof: string;
  /** Something that `jbench try --input` takes. */
  exampleInput: string;
}

export interface Domain {
  /** There are 2^bits inputs. Null where there is no end to them. */
  bits: number | null;
  /** For a table, such as "2^32". */
  short: string;
  /** To follow "right on", such as "all 65,536 inputs". */
  inWords: string;
}

/** All that differs between kinds of task. The heavy parts load on demand, so a grade loads only its own. */
export interface TaskKind<D> {
  /** What a cost is the mean over. */
  unit: "call" | "byte";
  /** The folder of the example that `task new` writes, inside the package. */
  template: string;
  abi(definition: D, rules: Rules): Abi;
  domain(definition: D): Domain;
  /** Of one core, roughly. `cost` is the submission's and the reference's together. */
  secondsToProve(definition: D, cost: number): number;
  /** The most proofs that `task check` can afford: one for each mutant, a few, or none. */
  proofsInACheck(definition: D): "many" | "few" | "none";
  schema(): Promise<z.ZodType<D> & z.core.$ZodTypeDiscriminable>;
  tools(): Promise<KindTools<D>>;
}

export interface KindTools<D> {
  /** Runs the task's workload module. The bytes are what `workloadSha256` pins. */
  drawWorkload(materials: Materials<D>): Uint8Array;
  /** `workload` is called only when a program is costed. */
  verifier(materials: Materials<D>, workload: () => Uint8Array, keep?: Keep): TaskVerifier;
  /** A counterexample or an attempt, as a person would like to read it. */
  inOwnTerms(definition: D, counterexample: Counterexample): Counterexample;
  notes(definition: D, abi: Abi): KindNotes;
}

import { UsageError } from "../../base/errors.js";
import { throwIfCancelled } from "../../base/thread-pool.js";
import type { Rules } from "../../rules/rules.js";
import type { PartJob, Problem } from "../parts.js";
import { stepAbi } from "../strings/abi.js";
import type { Outcome, StepProblem } from "./problems.js";
import type { StepPart } from "./step-parts.js";
import { decidePart } from "./step-proof.js";

/** A step's problem, as every worker gets it. */
export type SharedProblem = Problem & Omit<StepProblem, "abi"> & { rules: Rules };

/** A refutation is in hex, as are the bytes `after` its end. An error is a value, since it would lose its class on the way. */
export type PartResult = (Outcome<string> & { after?: string }) | { usageError: string };

export default function runStepPart(job: PartJob<SharedProblem, StepPart>): PartResult {
  const problem = { ...job.problem, abi: stepAbi(job.problem.rules) };
  const poll = (spent: number) => {
    throwIfCancelled(job);
    job.gauge?.fill(spent);
  };
  try {
    const outcome = decidePart(problem, job.part, { poll });
    if (outcome.verdict !== "refuted") return outcome;
    const [input, after] = [outcome.input, outcome.input.after ?? []].map((bytes) =>
      Buffer.from(bytes).toString("hex"),
    );
    return { ...outcome, input, after };
  } catch (error) {
    if (error instanceof UsageError) return { usageError: error.message };
    throw error;
  }
}

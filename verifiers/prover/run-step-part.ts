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

/** A refutation is in hex. An error is a value, since it would lose its class on the way. */
export type PartResult = Outcome<string> | { usageError: string };

export default function runStepPart(job: PartJob<SharedProblem, StepPart>): PartResult {
  const problem = { ...job.problem, abi: stepAbi(job.problem.rules) };
  try {
    const outcome = decidePart(problem, job.part, { poll: () => throwIfCancelled(job) });
    return outcome.verdict === "refuted"
      ? { ...outcome, input: Buffer.from(outcome.input).toString("hex") }
      : outcome;
  } catch (error) {
    if (error instanceof UsageError) return { usageError: error.message };
    throw error;
  }
}

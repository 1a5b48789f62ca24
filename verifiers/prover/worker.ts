import { decideEquality } from "./equality-proof.js";
import { brokenConditions } from "./spec-conditions.js";

const JOBS = { decideEquality, brokenConditions };

export type Jobs = typeof JOBS;

export default function runJob({ job, problem }: { job: keyof Jobs; problem: never }): unknown {
  return JOBS[job](problem);
}

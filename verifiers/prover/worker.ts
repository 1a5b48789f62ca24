import { parentPort, workerData } from "node:worker_threads";
import { UsageError } from "../../base/errors.js";
import { decideEquality } from "./equality-proof.js";
import { brokenConditions } from "./spec-conditions.js";

const JOBS = { decideEquality, brokenConditions };

export type Jobs = typeof JOBS;
export type Reply<Result> = { result: Result } | { usageError: string };

function reply(job: keyof Jobs, problem: never): Reply<unknown> {
  try {
    return { result: JOBS[job](problem) };
  } catch (error) {
    // An error loses its class on the way to another thread.
    if (error instanceof UsageError) return { usageError: error.message };
    throw error;
  }
}

parentPort?.postMessage(reply(workerData.job, workerData.problem as never));

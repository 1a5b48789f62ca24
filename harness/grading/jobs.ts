import { type Cancellable, throwIfCancelled } from "../../base/thread-pool.js";
import type { Attempt } from "../../tasks/machinery/task-verifier.js";
import { admit } from "../../wasm/admit.js";
import type { ProfileJob } from "./profile-job.js";
import { runScreen, type ScreenJob, sharedVerifier } from "./screen-job.js";

type AttemptJob = Omit<ScreenJob, "remembered"> & { input: string };

async function runAttempt({ task, module, input, cache }: AttemptJob): Promise<Attempt | { reason: string }> {
  const admission = admit(module, task.abi);
  if ("reason" in admission) return { reason: admission.reason };
  return (await sharedVerifier(task, cache)).attempt(admission.program, input);
}

/** What runs a submission's code, short of a proof. */
const JOBS = {
  screen: runScreen,
  attempt: runAttempt,
  profile: async (job: ProfileJob) => (await import("./profile-job.js")).runProfile(job),
};

export type JobName = keyof typeof JOBS;
export type JobOf<Name extends JobName> = Parameters<(typeof JOBS)[Name]>[0];
export type OutcomeOf<Name extends JobName> = Awaited<ReturnType<(typeof JOBS)[Name]>>;

export interface Job {
  name: JobName;
  job: JobOf<JobName>;
}

/** Runs one job on this thread. It is the entry point of the screening workers. */
export default async function runJob(named: Cancellable<Job>): Promise<unknown> {
  throwIfCancelled(named);
  return JOBS[named.name](named.job as never);
}

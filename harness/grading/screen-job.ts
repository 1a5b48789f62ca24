import { type Cancellable, throwIfCancelled } from "../../base/thread-pool.js";
import { examinerFor, meanCost } from "../../tasks/machinery/examine.js";
import type { Examiner } from "../../tasks/machinery/kind.js";
import type { Task } from "../../tasks/machinery/task.js";
import type { Counterexample } from "../../verifiers/verdict.js";
import { admit } from "../../wasm/admit.js";

export interface ScreenJob {
  task: Task;
  module: Uint8Array;
  remembered: readonly string[];
  cache: string | null;
}

export type ScreenOutcome =
  { cost: number; inputsChecked: number | null } | { counterexample: Counterexample } | { reason: string };

/** Each holds a workload of some megabytes. */
const KEPT_EXAMINERS = 12;
const examiners = new Map<string, Promise<Examiner>>();

/** This thread's examiner for a task. */
export function sharedExaminer(task: Task, cache: string | null): Promise<Examiner> {
  const key = JSON.stringify([task.digest, task.certified, task.definition.edges, cache]);
  const examiner = examiners.get(key) ?? examinerFor(task, cache);
  examiners.set(key, examiner);
  if (examiners.size > KEPT_EXAMINERS) examiners.delete(examiners.keys().next().value as string);
  return examiner;
}

/** Admits, screens and costs one module on this thread. It is the entry point of the screening workers. */
export default async function runScreen(job: Cancellable<ScreenJob>): Promise<ScreenOutcome> {
  throwIfCancelled(job);
  const { task, module, remembered, cache } = job;
  const admission = admit(module, task.abi);
  if ("reason" in admission) return { reason: admission.reason };
  const screening = (await sharedExaminer(task, cache)).screen(admission.program, remembered);
  if ("counterexample" in screening) return screening;
  return { cost: meanCost(screening.measurement), inputsChecked: screening.inputsChecked };
}

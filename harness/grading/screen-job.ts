import { runInNewContext } from "node:vm";
import { isMainThread } from "node:worker_threads";
import { formatCost } from "../../base/format.js";
import { RecentlyUsed } from "../../base/recently-used.js";
import { standIn } from "../../tasks/machinery/certificate.js";
import type { Task } from "../../tasks/machinery/task.js";
import type { TaskVerifier } from "../../tasks/machinery/task-verifier.js";
import { meanCost, verifierFor } from "../../tasks/machinery/verifier-for.js";
import type { Counterexample } from "../../verifiers/verdict.js";
import { admit } from "../../wasm/admit.js";
import { PAGE_BYTES } from "../../wasm/limits.js";
import type { Program } from "../../wasm/program.js";
import type { BytesUsed } from "./grade-result.js";

export interface ScreenJob {
  task: Task;
  module: Uint8Array;
  remembered: readonly string[];
  cache: string | null;
}

export type ScreenOutcome =
  | { cost: number; bytes: BytesUsed; inputsChecked: number | null }
  | { counterexample: Counterexample }
  | { reason: string };

/** Each holds a workload of some megabytes. */
const verifiers = new RecentlyUsed<Promise<TaskVerifier>>(12);

/** This thread's verifier for a task. */
export function sharedVerifier(task: Task, cache: string | null): Promise<TaskVerifier> {
  const key = JSON.stringify([task.digest, standIn(task, cache) !== undefined, task.definition.edges, cache]);
  return verifiers.get(key, () => verifierFor(task, cache));
}

function bytesUsedBy({ size, data: segments, rules: { layout, limits } }: Program): BytesUsed {
  const data = segments.reduce(
    (span, { address, bytes }) => Math.max(span, address + bytes.length - layout.dataStart),
    0,
  );
  return { code: size - data, data, limit: limits.sizeBytes };
}

/** A listener hears no signal while its thread is busy, so Ctrl-C breaks the work off and is then handed on. */
function untilCtrlC<T>(work: () => T): T {
  if (!isMainThread || process.listenerCount("SIGINT") === 0) return work();
  try {
    return runInNewContext("work()", { work }, { breakOnSigint: true, displayErrors: false });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ERR_SCRIPT_EXECUTION_INTERRUPTED")
      process.emit("SIGINT", "SIGINT");
    throw error;
  }
}

/** A solver who trades room between modes needs to know what a module that is only too large would buy. */
async function costIfItFitted(task: Task, module: Uint8Array, cache: string | null): Promise<string> {
  const { rules } = task.abi;
  // Runs under rules 1 have stored their reasons as they were.
  if (rules.version === 1) return "";
  const admission = admit(module, {
    ...task.abi,
    rules: { ...rules, limits: { ...rules.limits, sizeBytes: PAGE_BYTES } },
  });
  if ("reason" in admission) return "";
  const verifier = await sharedVerifier(task, cache);
  const screening = untilCtrlC(() => verifier.screen(admission.program, []));
  return "counterexample" in screening
    ? ` It is also wrong on ${screening.counterexample.input}.`
    : ` If it fitted, it would cost ${formatCost(meanCost(screening.measurement))}.`;
}

/** Admits, screens and costs one module on this thread. */
export async function runScreen({ task, module, remembered, cache }: ScreenJob): Promise<ScreenOutcome> {
  const admission = admit(module, task.abi);
  if ("reason" in admission)
    return { reason: admission.reason + (await costIfItFitted(task, module, cache)) };
  const verifier = await sharedVerifier(task, cache);
  const screening = untilCtrlC(() => verifier.screen(admission.program, remembered));
  if ("counterexample" in screening) return screening;
  return {
    cost: meanCost(screening.measurement),
    bytes: bytesUsedBy(admission.program),
    inputsChecked: screening.inputsChecked,
  };
}

import { UsageError } from "../base/errors.js";
import type { Task } from "../tasks/machinery/task.js";
import { verifierFor } from "../tasks/machinery/verifier-for.js";
import { admit } from "../wasm/admit.js";

/** A timed module runs with no guard, so one that has not just been graded goes through here. `name` is for the error. */
export async function requireScreened(
  task: Task,
  module: Uint8Array,
  name: string,
  cache: string | null,
): Promise<void> {
  const admission = admit(module, task.abi);
  if ("reason" in admission)
    throw new UsageError(`${name} cannot be timed on ${task.id}. ${admission.reason}`);
  const screening = (await verifierFor(task, cache)).screen(admission.program, []);
  if ("counterexample" in screening)
    throw new UsageError(
      `${name} cannot be timed: on ${task.id} it is wrong for ${screening.counterexample.input}.`,
    );
}

import { UsageError } from "../../base/errors.js";
import { registerCertificate } from "../../tasks/machinery/certificate.js";
import { differenceFromDraw } from "../../tasks/machinery/families/make.js";
import type { Task } from "../../tasks/machinery/task.js";
import { agentCacheIn } from "../agent/sandbox.js";
import { withGrader } from "../grading/grader.js";
import type { RunSettings } from "./config.js";
import { runPath } from "./folder.js";

/** An instance comes from the cache or a copy, to which an agent without a sandbox could have written. */
export async function confirmDraw(task: Task): Promise<void> {
  const difference = task.instance && (await differenceFromDraw(task, task.instance));
  if (difference)
    throw new UsageError(`${difference} Name the draw itself, and if you did, delete jbench's cache.`);
}

/** The certificate that came with a task may be the cache's word. A run's grader earns one before its first proof. */
export function withoutCertificate(task: Task): Task {
  return { ...task, earned: undefined };
}

/** Spares the agent's own grades the certifying of an instance. They decide nothing: the run earns its own. */
export async function lendCertificate(
  task: Task,
  folder: string,
  { start, threads }: RunSettings,
): Promise<void> {
  if (!task.instance || start === "plain") return;
  const { earned } = await withGrader({ threads: threads ?? undefined }, ({ instances }) =>
    instances.certified(task),
  );
  if (earned) registerCertificate(task, earned, agentCacheIn(runPath(folder, "home")));
}

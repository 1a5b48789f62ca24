import { UsageError } from "../base/errors.js";
import { runPath } from "../harness/run/folder.js";
import type { Run } from "../harness/run/read-run.js";
import { DamageError } from "../harness/run/stored-json.js";
import { loadTask } from "../tasks/machinery/load.js";
import type { Task } from "../tasks/machinery/task.js";

/**
 * Gives a function that loads the task of a run, and checks what the run says of it. An official task
 * comes from this jbench and never from the run, so that nobody can publish under its name with other rules.
 */
export function taskLoader(): (run: Run) => Task {
  const loaded = new Map<string, Task>();
  return ({ folder, config: { task: claimed } }) => {
    const reference = claimed.official ? `${claimed.name}@${claimed.version}` : runPath(folder, "task");
    const task = loaded.get(reference) ?? (claimed.official ? loadTask(reference) : storedTask(reference));
    loaded.set(reference, task);
    const fields = ["name", "version", "digest", "givenCost", "official", "headline"] as const;
    // A task that is not official counts in no headline, and may have become official since.
    const wrong = fields
      .slice(0, claimed.official ? undefined : -2)
      .find((key) => claimed[key] !== task[key]);
    if (!wrong) return task;
    throw new DamageError(
      runPath(folder, "config"),
      `task.${wrong} is ${claimed[wrong]}, but that of ${reference} is ${task[wrong]}.`,
    );
  };
}

function storedTask(folder: string): Task {
  try {
    return loadTask(folder);
  } catch (error) {
    throw error instanceof UsageError ? new DamageError(folder, error.message) : error;
  }
}

import { resolve } from "node:path";
import { loadTask } from "../../tasks/machinery/load.js";
import type { Task } from "../../tasks/machinery/task.js";
import { runPath } from "./folder.js";
import type { Run } from "./read-run.js";

/** The task that a run names. Its digest may differ from the one recorded. */
export function loadTaskOfRun({ folder, config: { task } }: Pick<Run, "folder" | "config">): Task {
  return loadTask(task.official ? `${task.name}@${task.version}` : resolve(runPath(folder, "task")));
}

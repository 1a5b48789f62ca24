import { mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { prettyJson } from "../../base/files.js";
import { copyTask, type Task } from "../../tasks/machinery/load.js";
import { reclaimFolder, tolerantly, vacate } from "../agent/agent-folder.js";
import { CONFIG_FILE, TASK_COPY, type WorkspaceConfig } from "./layout.js";

/**
 * Gives the workspace of a resumed plain-start run a fresh copy of its task, without the given. One made by jbench
 * 0.1 names a task that the sandbox does not show, or holds the given. The agent's processes must be gone.
 */
export function withholdGiven(task: Task, workspace: string): void {
  const copy = reclaimFolder(workspace, TASK_COPY);
  // Outside the agent's reach, so that what cannot be removed is at least not seen.
  const discarded = mkdtempSync(join(dirname(workspace), ".discarded-"));
  renameSync(copy, join(discarded, "task"));
  tolerantly(() => rmSync(discarded, { recursive: true }));
  copyTask(task, copy, { withoutGiven: true });

  const config: WorkspaceConfig = {
    schema: 1,
    task: TASK_COPY,
    taskDigest: task.digest,
    inRun: true,
    withoutGiven: true,
  };
  vacate(join(workspace, CONFIG_FILE));
  writeFileSync(join(workspace, CONFIG_FILE), prettyJson(config), { flag: "wx" });
}

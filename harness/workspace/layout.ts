import { randomBytes } from "node:crypto";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { messageOf, UsageError } from "../../base/errors.js";
import { writeAtomically } from "../../base/files.js";
import { readSmallFile } from "../../base/small-file.js";
import { EXTENSIONS } from "../../compilers/languages.js";
import { decodeText, isSolutionName, type Source } from "../../compilers/source.js";
import { loadTask } from "../../tasks/machinery/load.js";
import type { Task } from "../../tasks/machinery/task.js";

export const CONFIG_FILE = "jbench.json";
export const STATE_FOLDER = ".jbench";
/** A workspace carries a task that does not ship with jbench, or whose given is withheld from it. */
export const TASK_COPY = `${STATE_FOLDER}/task`;
/** The generator of the workload, to read. */
export const WORKLOAD_COPY = `${STATE_FOLDER}/workload.ts`;
/** The generator of the given's tables, to read and to run. */
export const GENERATOR_COPY = `${STATE_FOLDER}/generator`;
/** While this folder exists, `grade` leaves a copy of each file there for the harness. */
export const OUTBOX = `${STATE_FOLDER}/outbox`;

export interface WorkspaceConfig {
  schema: 1;
  /** An official version such as "int-print@1", or TASK_COPY. */
  task: string;
  taskDigest: string;
  inRun?: boolean;
  /** In a run that measures the climb from the plain start, no command shows or restores the given. */
  withoutGiven?: boolean;
}

export interface Workspace {
  folder: string;
  task: Task;
  inRun: boolean;
  withoutGiven?: boolean;
}

export function solutionsIn(folder: string): string[] {
  return readdirSync(folder).filter(isSolutionName).sort();
}

export function isWorkspace(folder: string): boolean {
  return existsSync(join(folder, CONFIG_FILE));
}

function readConfig(folder: string): WorkspaceConfig {
  const path = join(folder, CONFIG_FILE);
  if (!isWorkspace(folder)) {
    throw new UsageError(
      `${folder} is no workspace: it has no ${CONFIG_FILE}. Make one with: jbench init TASK DIR`,
    );
  }
  const damaged = (detail: string) =>
    new UsageError(
      `${path} is damaged: ${detail}. Copy it from a new workspace (jbench init), or pass --task.`,
    );
  const file = readSmallFile(path);
  if ("reason" in file) throw damaged(file.reason);
  let config: Partial<WorkspaceConfig> | null;
  try {
    config = JSON.parse(decodeText(file.bytes));
  } catch (error) {
    throw damaged(messageOf(error));
  }
  if (Number(config?.schema) > 1)
    throw new UsageError(`${path} was written by a newer jbench. Upgrade jbench.`);
  if (typeof config?.task !== "string") throw damaged("it names no task");
  return config as WorkspaceConfig;
}

export function readWorkspace(folder: string): Workspace {
  const config = readConfig(folder);
  const task = loadTask(config.task === TASK_COPY ? join(folder, TASK_COPY) : config.task);
  if (config.taskDigest !== task.digest) {
    throw new UsageError(
      `The workspace ${folder} was made for another ${task.id} than this jbench has, so scores would not compare. ` +
        `Use the jbench that made it, or pass --task ${task.id}.`,
    );
  }
  return { folder, task, inRun: config.inRun === true, withoutGiven: config.withoutGiven === true };
}

let lastDrop = 0;

/** Hands a file to the harness that watches the workspace, if one does. Names sort in the order of arrival. */
export function dropInOutbox({ folder, inRun }: Workspace, source: Source): void {
  if (!inRun && !existsSync(join(folder, OUTBOX))) return;
  lastDrop = Math.max(Date.now(), lastDrop + 1);
  const name = `${lastDrop}-${randomBytes(4).toString("hex")}${EXTENSIONS[source.language]}`;
  writeAtomically(join(folder, OUTBOX, name), source.bytes);
}

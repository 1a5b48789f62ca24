import { lstatSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { UsageError } from "../../base/errors.js";
import { extensionsInWords } from "../../compilers/languages.js";
import { languageOf } from "../../compilers/source.js";
import type { Task } from "../../tasks/machinery/task.js";
import { isWorkspace, readWorkspace, solutionsIn, type Workspace } from "./layout.js";

/** What a command's `[DIR|FILE] [--task T]` stands for. */
export interface Target {
  file: string;
  task: Task;
  /** Absent for a file outside any workspace, or one graded on another task than its workspace's. */
  workspace?: Workspace;
}

/** The solution file that a path stands for: itself, or the only one in that folder. */
export function solutionAt(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) {
    const problem = lstatSync(path, { throwIfNoEntry: false }) ? "is a link to nothing" : "does not exist";
    throw new UsageError(`${path} ${problem}. Name a workspace or a solution file.`);
  }
  if (!stats.isDirectory()) {
    if (languageOf(path)) return path;
    throw new UsageError(`${path} is in no known language. Name a ${extensionsInWords()} file.`);
  }
  const files = solutionsIn(path).map((name) => join(path, name));
  if (files.length === 1) return files[0];
  if (files.length > 1)
    throw new UsageError(`There are several solutions. Name the one you mean: ${files.join(" or ")}`);
  throw new UsageError(
    `There is no solution${extensionsInWords()} in ${path === "." ? "this folder" : path}. ` +
      "Name a workspace or a file, or make a workspace with: jbench init TASK DIR",
  );
}

/** The workspace is the file's own folder, or else the current one. `task` is that of --task. */
export function findTarget(path = ".", task?: Task): Target {
  const file = solutionAt(path);
  const folder = [dirname(file), "."].find(isWorkspace);
  if (!task) {
    if (!folder)
      throw new UsageError(`${file} is in no workspace, so its task is not known. Add --task NAME.`);
    const workspace = readWorkspace(folder);
    return { file, task: workspace.task, workspace };
  }

  try {
    const workspace = folder === undefined ? undefined : readWorkspace(folder);
    if (workspace?.task.digest === task.digest) return { file, task, workspace };
  } catch (error) {
    // --task is the way out of a damaged workspace.
    if (!(error instanceof UsageError)) throw error;
  }
  return { file, task };
}

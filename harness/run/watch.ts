import { realpathSync } from "node:fs";
import { join } from "node:path";
import { UsageError } from "../../base/errors.js";
import { readSourceFile } from "../../compilers/source.js";
import type { Task } from "../../tasks/machinery/task.js";
import { readWorkspace, solutionsIn } from "../workspace/layout.js";
import { startingSolution, type WorkspaceOptions } from "../workspace/workspace.js";
import type { RunSettings } from "./config.js";
import type { NewRun } from "./create-run.js";
import { settingsFrom } from "./settings.js";

/** How the workspace was made, if its solution is still as `init` wrote it. Otherwise the curve starts at the given. */
async function startOf(task: Task, folder: string): Promise<WorkspaceOptions> {
  const [name] = solutionsIn(folder);
  const file = name && readSourceFile(join(folder, name));
  if (!file || "reason" in file || file.source.language === "wasm") return {};
  const { language, bytes } = file.source;
  for (const options of [{ language }, { language, start: "plain" }] as const) {
    // A task need not have a start in every language.
    const start = await startingSolution(task, options).catch((error) => {
      if (!(error instanceof UsageError)) throw error;
    });
    if (start && Buffer.from(start.source.bytes).equals(bytes)) return options;
  }
  return {};
}

/** A run that follows a workspace in which someone else works. */
export async function watchOf(
  workspace: string,
  name: string,
  chosen: Partial<RunSettings>,
): Promise<NewRun> {
  const { task, inRun } = readWorkspace(workspace);
  if (inRun) throw new UsageError(`${workspace} belongs to a run. Make a workspace with \`jbench init\`.`);
  const start = await startOf(task, workspace);
  const unprompted = { prompt: "", continuePrompt: "", sandbox: "none" } as const;
  return {
    task,
    author: "human",
    settings: settingsFrom(task, { agent: name }, { ...chosen, ...start, ...unprompted }),
    watched: realpathSync.native(workspace),
    matrix: null,
    prepare: async () => (await startingSolution(task, start)).source,
  };
}

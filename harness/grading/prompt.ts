import type { Language } from "../../compilers/languages.js";
import { decodeText } from "../../compilers/source.js";
import type { Task } from "../../tasks/machinery/task.js";
import { taskPage } from "../workspace/task-page.js";
import { startingSolution, type WorkspaceOptions } from "../workspace/workspace.js";

export interface TaskPrompt {
  /** TASK.md, without the commands of the loop. */
  text: string;
  /** The solution to start from. */
  source: string;
  language: Language;
}

export async function promptOf(
  task: Task,
  options: Pick<WorkspaceOptions, "language" | "start">,
): Promise<TaskPrompt> {
  const { source, start } = await startingSolution(task, options);
  const text = await taskPage(task, { solutionFile: source.name, start, withoutCommands: true });
  return { text, source: decodeText(source.bytes), language: source.language };
}

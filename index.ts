// The public API. Whatever is exported here keeps working in every later version; all else is internal.

import type { Language } from "./compilers/languages.js";
import { decodeText } from "./compilers/source.js";
import { withGrader } from "./harness/grading/grader.js";
import {
  createPool,
  type GradeRequest,
  type GradeResult,
  type GradingPool,
} from "./harness/grading/grading-pool.js";
import { taskPage } from "./harness/workspace/task-page.js";
import { startingSolution, type WorkspaceOptions } from "./harness/workspace/workspace.js";
import { officialTasks } from "./tasks/machinery/load.js";
import { summaryOf, type TaskSummary } from "./tasks/machinery/summary.js";

export { MachineError, UsageError } from "./base/errors.js";
export type { Grade, PassingGrade, UnscoredGrade, WrongGrade } from "./harness/grading/grade-result.js";
export type { GradeEvent, PoolOptions } from "./harness/grading/grading-pool.js";
export { gain, reward } from "./harness/grading/reward.js";
export type { Counterexample } from "./verifiers/verdict.js";
export type { GradeRequest, GradeResult, GradingPool, Language, TaskSummary };
export { createPool };

let sharedPool: Promise<GradingPool> | undefined;

/** Grades one submission, on a pool that all calls share and that does not keep the process alive. */
export async function grade(request: GradeRequest): Promise<GradeResult> {
  sharedPool ??= createPool();
  return (await sharedPool).grade(request);
}

/** The newest version of each task that ships with jbench. */
export function listTasks(): TaskSummary[] {
  return officialTasks().map(summaryOf);
}

export interface TaskPrompt {
  /** TASK.md, without the commands of the loop. */
  text: string;
  /** The solution to start from. */
  source: string;
  language: Language;
}

/** What to show a model so that it can work on a task. */
export async function taskPrompt(
  task: string,
  options: Pick<WorkspaceOptions, "language" | "start"> = {},
): Promise<TaskPrompt> {
  const loaded = await withGrader({ blocking: true }, (grader) => grader.open(task));
  const { source, start } = await startingSolution(loaded, options);
  const text = await taskPage(loaded, { solutionFile: source.name, start, withoutCommands: true });
  return { text, source: decodeText(source.bytes), language: source.language };
}

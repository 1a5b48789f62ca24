// The public API. Whatever is exported here keeps working in every later version; all else is internal.

import type { Language } from "./compilers/languages.js";
import { withGrader } from "./harness/grading/grader.js";
import { createPool, type GradingPool } from "./harness/grading/grading-pool.js";
import type { GradeResult } from "./harness/grading/operations.js";
import { promptOf, type TaskPrompt } from "./harness/grading/prompt.js";
import type { GradeRequest, PromptRequest } from "./harness/grading/requests.js";
import { officialTasks } from "./tasks/machinery/load.js";
import { summaryOf, type TaskSummary } from "./tasks/machinery/summary.js";

export { MachineError, UsageError } from "./base/errors.js";
export type { Catalogue, Draws } from "./harness/grading/catalogue.js";
export type { Grade, PassingGrade, UnscoredGrade, WrongGrade } from "./harness/grading/grade-result.js";
export type { PoolOptions } from "./harness/grading/grading-pool.js";
export type { ProfileResult, PromptResult, TryResult } from "./harness/grading/operations.js";
export type {
  DrawsRequest,
  Edit,
  GradeEvent,
  ProfileRequest,
  TryRequest,
} from "./harness/grading/requests.js";
export { gain, reward } from "./harness/grading/reward.js";
export type { Counterexample } from "./verifiers/verdict.js";
export type { GradeRequest, GradeResult, GradingPool, Language, PromptRequest, TaskPrompt, TaskSummary };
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

/** What to show a model so that it can work on a task. */
export async function taskPrompt(
  task: string,
  options: Pick<PromptRequest, "language" | "start"> = {},
): Promise<TaskPrompt> {
  return promptOf(await withGrader({ blocking: true }, (grader) => grader.open(task)), options);
}

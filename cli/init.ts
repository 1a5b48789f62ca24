import type { Command } from "commander";
import { MachineError } from "../base/errors.js";
import { formatCost, formatScore, shellWord } from "../base/format.js";
import type { TextLanguage } from "../compilers/languages.js";
import type { Source } from "../compilers/source.js";
import { passes } from "../harness/grading/grade-result.js";
import { withGrader } from "../harness/grading/grader.js";
import { createWorkspace, type Start } from "../harness/workspace/workspace.js";
import type { Task } from "../tasks/machinery/load.js";
import { fileNameOf } from "../tasks/machinery/task.js";
import { openTask } from "./open-task.js";
import { languageOption, startOption } from "./options.js";
import { verdictLines } from "./show-grade.js";
import { inert } from "./terminal.js";

export function define(command: Command): void {
  command
    .description("make a workspace for a task: TASK.md and a starting solution")
    .argument("<task>", "a name from `jbench tasks`, FAMILY:SEED, or a task's folder")
    .argument("[dir]", "the folder to make (default: the task's name)")
    .addOption(languageOption())
    .addOption(startOption())
    .action(init);
}

async function startingScore(task: Task, source: Source): Promise<string> {
  try {
    const grade = await withGrader({ blocking: true }, (grader) =>
      grader.grade(task, source, { quick: true }),
    );
    if (!passes(grade)) return verdictLines(task, grade, []);
    return `Starting score ${formatScore(grade.score)} (cost ${formatCost(grade.cost)}, given ${formatCost(grade.givenCost)}).`;
  } catch (error) {
    // The workspace is made and stays useful, for instance until clang is installed.
    if (error instanceof MachineError) return `It cannot be graded yet. ${error.message}`;
    throw error;
  }
}

async function init(
  reference: string,
  dir: string | undefined,
  options: { lang?: TextLanguage; start?: Start },
) {
  const task = await openTask(reference);
  const folder = dir ?? fileNameOf(task);
  const { source, start } = await createWorkspace(task, folder, {
    language: options.lang,
    start: options.start,
  });
  const origin = start === "given" ? "the given" : "the plain version";
  console.log(inert(`Made a workspace for ${task.id} in ${folder}, with ${origin} as ${source.name}.`));
  if (!task.official && !task.instance)
    console.log("It holds its own copy of the task. After changing the task, make a new workspace.");
  console.log(await startingScore(task, source));
  console.log(inert(`Read TASK.md there, edit ${source.name}, and run: jbench grade ${shellWord(folder)}`));
}

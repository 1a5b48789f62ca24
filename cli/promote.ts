import type { Command } from "commander";
import { formatCost } from "../base/format.js";
import { scoreLine } from "../harness/grading/feedback.js";
import { passes } from "../harness/grading/grade-result.js";
import { withGrader } from "../harness/grading/grader.js";
import { type Promotion, promote } from "../harness/run/promote.js";
import { summaryOf } from "../tasks/machinery/summary.js";
import { interruptible } from "./interrupt.js";
import { openTask } from "./open-task.js";
import { positiveInteger } from "./options.js";
import { ProgressBar } from "./progress.js";
import { verdictLines } from "./show-grade.js";
import { inert, printJson } from "./terminal.js";

interface Options {
  task?: string;
  out?: string;
  by?: string;
  threads?: number;
  json?: boolean;
}

export function define(command: Command): void {
  command
    .description("prove a submission that beats the given, and make it the given of the task's next version")
    .argument("<run-or-file>", "a run (its best submission), a workspace or a source file")
    .option("--task <task>", "the task, for a file outside a workspace")
    .option("--out <dir>", "the new version's folder (default: NAME-vN)")
    .option("--by <author>", "who wrote the submission, for its provenance")
    .option("--threads <n>", "threads for the proof (default: one a core)", positiveInteger)
    .option("--json", "print one JSON object")
    .action(async (path: string, options: Options) => {
      const task =
        options.task === undefined ? undefined : await openTask(options.task, { threads: options.threads });
      const bar = new ProgressBar("Proving");
      await interruptible("Run the command again to continue the proof.", (signal) =>
        withGrader({ threads: options.threads, blocking: true }, async (grader) => {
          const promotion = await promote(grader, path, {
            ...options,
            task,
            signal,
            onProgress: bar.update,
          }).finally(() => bar.clear());
          const { grade, promoted } = promotion;
          process.exitCode = promoted ? 0 : 1;
          if (!options.json) return console.log(await describe(promotion, path));
          printJson({
            schema: 1,
            grade,
            promoted: promoted ? { ...summaryOf(promoted), folder: promoted.folder } : null,
          });
        }),
      );
    });
}

async function describe({ task, grade, promoted }: Promotion, path: string): Promise<string> {
  if (!passes(grade))
    return `${await verdictLines(task, grade, [path, "--task", task.official ? task.id : task.folder])}\nNot promoted.`;
  if (!promoted) return `${scoreLine(grade)}\nNot promoted: it must score above 0.`;
  const lines = [
    scoreLine(grade),
    await verdictLines(task, grade, []),
    inert(`Wrote ${promoted.id} to ${promoted.folder}. Its given costs ${formatCost(promoted.givenCost)}.`),
  ];
  if (task.official)
    lines.push(
      `It becomes official once it is committed to jbench as tasks/${task.name}/v${promoted.version}.`,
    );
  return lines.join("\n");
}

import type { Command } from "commander";
import { formatScore } from "../base/format.js";
import { requireScreened } from "../clock/screened.js";
import { type Timing, timeBesideGiven } from "../clock/speed-up.js";
import { passes } from "../harness/grading/grade-result.js";
import { withGrader } from "../harness/grading/grader.js";
import { kindOf } from "../tasks/machinery/kinds.js";
import { givenOf } from "../tasks/machinery/task.js";
import { gradeFile } from "./grade-file.js";
import { interruptible } from "./interrupt.js";
import { openTarget } from "./open-task.js";
import { targetWords, verdictLines } from "./show-grade.js";
import { columns, inert, printJson } from "./terminal.js";

export function define(command: Command): void {
  command
    .description("time a solution beside the given, on this machine; no score depends on it")
    .argument("[dir-or-file]", "a workspace or a solution file (default: the current folder)")
    .option("--task <task>", "the task, for a file outside a workspace")
    .option("--json", "print one JSON object")
    .action(time);
}

async function time(path: string | undefined, options: { task?: string; json?: boolean }): Promise<void> {
  const target = await openTarget(path, options.task);
  const { task } = target;
  const given = givenOf(task).module;
  await interruptible("Nothing was timed.", (signal) =>
    withGrader({ blocking: true, warm: true }, async (grader) => {
      const { grade, module } = await gradeFile(grader, target, { quick: true, signal });
      if (!passes(grade) || !module) {
        process.exitCode = 1;
        if (options.json) printJson({ ...grade, measured: [] });
        else console.log(await verdictLines(task, grade, targetWords(path, options.task)));
        return;
      }
      if (!task.official) await requireScreened(task, given, "The given", grader.cache);
      const timing = await timeBesideGiven(task, module, grader.cache, signal);
      if (options.json) printJson({ schema: 1, score: grade.score, ...timing });
      else console.log(inert(describe(grade.score, timing, kindOf(task.definition).unit)));
    }),
  );
}

function describe(score: number, { measured, skipped }: Timing, unit: string): string {
  const signed = (value: number) => formatScore(value, 2);
  const rows = measured.map(({ engine, log2SpeedUp, low, high, nanoseconds, givenNanoseconds, tooShort }) => [
    engine,
    signed(log2SpeedUp),
    `${signed(low)} to ${signed(high)}`,
    ...[givenNanoseconds, nanoseconds].map((each) => `${Number(each.toPrecision(3))} ns`),
    tooShort ? "too short to time" : low > 0 ? "faster" : high < 0 ? "slower" : "no clear difference",
  ]);
  const titles = ["", "log2 speed-up", "95 % interval", `given, a ${unit}`, "solution"];
  return [
    columns([titles, ["score", signed(score)], ...rows], [1, 2, 3, 4]),
    ...skipped.map(({ engine, reason }) => `No ${engine} timing. ${reason}`),
  ].join("\n");
}

import type { Command } from "commander";
import { readSourceFile } from "../compilers/source.js";
import { attemptText } from "../harness/grading/feedback.js";
import { rejectedGrade, withGrader } from "../harness/grading/grader.js";
import { openTarget } from "./open-task.js";
import { verdictLines } from "./show-grade.js";
import { inert, printJson } from "./terminal.js";

interface Options {
  input: string;
  task?: string;
  json?: boolean;
}

export function define(command: Command): void {
  command
    .description("run a solution on one input")
    .argument("[dir-or-file]", "a workspace or a solution file (default: the current folder)")
    .requiredOption(
      "--input <input>",
      "a decimal number or 0x… for raw bits; for a string task, text or hex:…",
    )
    .option("--task <task>", "the task, for a file outside a workspace")
    .option("--json", "print one JSON object")
    .action(attempt);
}

async function attempt(path: string | undefined, options: Options): Promise<void> {
  const { file, task } = await openTarget(path, options.task);
  const result = await withGrader({ blocking: true, warm: true }, async (grader) => {
    const read = readSourceFile(file);
    return "reason" in read ? read : grader.attemptSource(task, read.source, options.input);
  });

  process.exitCode = "right" in result && result.right ? 0 : 1;
  if ("reason" in result) {
    const grade = rejectedGrade(task, result.reason);
    if (options.json) printJson(grade);
    else console.log(await verdictLines(task, grade, []));
  } else if (options.json) printJson({ schema: 1, ...result });
  else console.log(inert(await attemptText(task, result)));
}

import type { Command } from "commander";
import { UsageError } from "../base/errors.js";
import { readSourceFile } from "../compilers/source.js";
import type { Grade } from "../harness/grading/grade-result.js";
import { rejectedGrade, withGrader } from "../harness/grading/grader.js";
import { findClass, profileSource } from "../harness/grading/profile.js";
import {
  annotatedModule,
  differenceTables,
  pathTables,
  profileHeading,
  profileTables,
} from "../harness/grading/profile-text.js";
import { rememberedCounterexamples } from "../harness/workspace/counterexamples.js";
import { findVersion } from "../harness/workspace/versions.js";
import { openTarget } from "./open-task.js";
import { ProgressBar } from "./progress.js";
import { targetWords, verdictLines } from "./show-grade.js";
import { inert, printJson } from "./terminal.js";

interface Options {
  task?: string;
  against?: string | true;
  class?: string;
  proof?: boolean;
  wat?: boolean;
  all?: boolean;
  json?: boolean;
}

export function define(command: Command): void {
  command
    .description("show where a solution's cost goes")
    .argument("[dir-or-file]", "a workspace or a solution file (default: the current folder)")
    .option("--task <task>", "the task, for a file outside a workspace")
    .option(
      "--against [other]",
      "compare with a file, a version's number, best, proven, last or given (default: given)",
    )
    .option("--class <name>", "count only one class of the workload; part of its name will do")
    .option("--proof", "for a string task: prove each path, and show its share of the prover's budget")
    .option("--wat", "show the module, with the cost of each instruction")
    .option("--all", "list every line and branch, not only the dearest")
    .option("--json", "print everything as one JSON object")
    .action(profile);
}

async function profile(path: string | undefined, options: Options): Promise<void> {
  const target = await openTarget(path, options.task);
  const { task, workspace } = target;
  const other = options.against
    ? findVersion(target, options.against === true ? "given" : options.against)
    : undefined;
  const remembered = workspace ? rememberedCounterexamples(workspace.folder) : [];
  const onlyClass = options.class === undefined ? undefined : findClass(task, options.class);
  if (options.proof && task.definition.kind !== "string")
    throw new UsageError(
      `--proof shows the paths of a string task's step, and ${task.name} has none. Leave it out.`,
    );
  const showUnscored = async (grade: Grade) => {
    process.exitCode = 1;
    if (options.json) printJson(grade);
    else console.log(await verdictLines(task, grade, targetWords(path, options.task)));
  };

  const read = readSourceFile(target.file);
  if ("reason" in read) return showUnscored(rejectedGrade(task, read.reason));
  await withGrader({ blocking: true, warm: true }, async (grader) => {
    const bar = new ProgressBar("Proving");
    const ours = await profileSource(grader, task, read.source, remembered, onlyClass, options.proof, {
      onProgress: bar.update,
    }).finally(() => bar.clear());
    if ("grade" in ours) return showUnscored(ours.grade);
    const theirs = other && {
      label: other.label,
      ...(await profileSource(grader, task, other.source, remembered, onlyClass)),
    };
    if (theirs && "grade" in theirs) {
      throw new UsageError(
        `There is no cost to compare with: ${theirs.label} is ${theirs.grade.verdict}. Name another.`,
      );
    }
    if (options.json) {
      const wat = options.wat ? await annotatedModule(ours) : undefined;
      return printJson({ ...ours.profile, against: theirs?.profile, wat });
    }
    const sections = [
      profileHeading(ours),
      ...(theirs ? differenceTables(ours.profile, theirs.profile, theirs.label) : []),
      ...(options.wat ? [await annotatedModule(ours)] : profileTables(ours, options.all === true)),
      ...pathTables(ours, options.all === true),
    ];
    console.log(inert(sections.join("\n\n")));
  });
}

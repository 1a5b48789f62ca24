import { basename } from "node:path";
import { UsageError } from "../../base/errors.js";
import { extensionsInWords, TEXT_LANGUAGES } from "../../compilers/languages.js";
import { readSourceFile, type Source } from "../../compilers/source.js";
import { loadTask, type Task } from "../../tasks/machinery/load.js";
import { writeNextVersion } from "../../tasks/machinery/next-version.js";
import { vacantFolder } from "../../tasks/machinery/scaffold.js";
import { fileNameOf } from "../../tasks/machinery/task.js";
import type { Grade } from "../grading/grade-result.js";
import { type Grader, type ProveOptions, rejectedGrade } from "../grading/grader.js";
import { findTarget } from "../workspace/target.js";
import { isRunFolder, runPath } from "./folder.js";
import { readStoredSource } from "./pack.js";
import { readRun } from "./read-run.js";

export interface PromoteOptions extends ProveOptions {
  task?: Task;
  /** By default NAME-vN in the current folder. */
  out?: string;
  /** Who wrote the submission. */
  by?: string;
}

/** `promoted` is absent unless the grade is `proven` and above 0. */
export interface Promotion {
  task: Task;
  grade: Grade;
  promoted?: Task;
}

interface Candidate {
  task: Task;
  source: Source;
  by: string;
}

function bestOfRun(folder: string, named: Task | undefined): Candidate {
  const { config, points, submissions } = readRun(folder);
  const best = points.at(-1);
  if (!best)
    throw new UsageError(`The run in ${folder} has no proven improvement, so there is nothing to promote.`);
  const { name, version, official } = config.task;
  const { agent, model } = config.settings;
  const author = config.author === "model" ? [agent, model].filter(Boolean).join(" with ") : config.author;
  return {
    task: named ?? loadTask(official ? `${name}@${version}` : runPath(folder, "task")),
    source: readStoredSource(folder, submissions[best.submission - 1]),
    by: `${author}, in submission ${best.submission} of run ${config.id}`,
  };
}

function fromFile(path: string, named: Task | undefined): Candidate {
  const { file, task } = findTarget(path, named);
  const read = readSourceFile(file);
  if ("reason" in read) throw new UsageError(read.reason);
  return { task, source: read.source, by: `not stated (${basename(file)})` };
}

/** Proves a file, or a run's best submission, and makes it the given of its task's next version. */
export async function promote(grader: Grader, path: string, options: PromoteOptions): Promise<Promotion> {
  const { task, source, by } = (isRunFolder(path) ? bestOfRun : fromFile)(path, options.task);
  if (source.language === "wasm") {
    throw new UsageError(
      `A given needs its source. Promote the ${extensionsInWords(TEXT_LANGUAGES)} file that this module was built from.`,
    );
  }
  const destination = vacantFolder(options.out ?? `${fileNameOf(task)}-v${task.version + 1}`);

  const compilation = await grader.compile(source, task.abi.rules);
  if ("reason" in compilation) return { task, grade: rejectedGrade(task, compilation.reason) };
  const screened = await grader.screen(task, compilation.module, options);
  if (screened.score === null || screened.score <= 0) return { task, grade: screened };
  const grade = await grader.prove(task, compilation.module, { ...options, source, escalate: true });
  if (grade.verdict !== "proven") return { task, grade };

  const provenance = {
    task: task.id,
    taskDigest: task.digest,
    score: grade.score,
    moduleSha256: grade.moduleSha256,
    toolchain: compilation.toolchain,
    by: options.by ?? by,
    date: new Date().toISOString().slice(0, "2000-01-01".length),
  };
  return {
    task,
    grade,
    promoted: await writeNextVersion(task, { source, provenance }, destination, grader),
  };
}

import { type GraderOptions, withGrader } from "../harness/grading/grader.js";
import { findTarget, solutionAt, type Target } from "../harness/workspace/target.js";
import { parseInstanceName } from "../tasks/machinery/families/names.js";
import { loadTask, type Task } from "../tasks/machinery/load.js";
import { ProgressBar } from "./progress.js";

interface Options extends Pick<GraderOptions, "threads" | "cache"> {
  /** For a command that certifies the task itself. */
  uncertified?: boolean;
}

/** The task of any name. An instance that is new here is made and certified, with progress on standard error. */
export async function openTask(
  reference: string,
  { threads, cache, uncertified }: Options = {},
): Promise<Task> {
  const name = parseInstanceName(reference);
  if (!name) return loadTask(reference);
  const bar = new ProgressBar("Certifying its given");
  const onDrawing = (id: string) => console.error(`Drawing ${id}, which is new here.`);
  return withGrader({ threads, cache, blocking: true }, ({ instances }) =>
    instances[uncertified ? "make" : "open"](name, { onDrawing, onCertifying: bar.update }),
  ).finally(() => bar.clear());
}

/** What a command's `[DIR|FILE] [--task T]` stands for. */
export async function openTarget(path = ".", reference?: string, options?: Options): Promise<Target> {
  // A wrong path is reported before any long work.
  solutionAt(path);
  return findTarget(path, reference === undefined ? undefined : await openTask(reference, options));
}

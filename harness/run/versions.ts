import { UsageError } from "../../base/errors.js";
import { givenOf } from "../../tasks/machinery/task.js";
import type { NamedSource } from "../workspace/versions.js";
import { readStoredSource } from "./pack.js";
import type { GradedSubmission, Run } from "./read-run.js";
import { loadTaskOfRun } from "./task-of-run.js";

/** The submission that a version's name stands for. Only a proven one can be a run's best. */
function submissionNamed({ submissions, points }: Run, name: string): GradedSubmission | undefined {
  if (name === "last") return submissions.at(-1);
  if (name !== "best" && name !== "proven") return submissions[Number(name) - 1];
  return submissions[(points.at(-1)?.submission ?? 0) - 1];
}

/** What a version's name stands for in a run. 0 is its start, which is also its best until that is beaten. */
export function findSubmission(run: Run, name: string): NamedSource {
  if (name === "given") return { label: "the given", source: givenOf(loadTaskOfRun(run)).source };
  const found = submissionNamed(run, name);
  if (found) return { label: `submission ${found.submission}`, source: readStoredSource(run.folder, found) };
  if (!(Number(name) > 0))
    return { label: "the start", source: readStoredSource(run.folder, run.config.start) };
  throw new UsageError(
    `There is no submission ${name}: the run has ${run.submissions.length}. \`jbench history\` lists them.`,
  );
}

import { shellWord } from "../../base/format.js";
import type { Matrix } from "../../harness/matrix/plan.js";
import { idFrom } from "../../tasks/machinery/families/names.js";
import type { NamedRun } from "../curve-of-run.js";
import type { Results } from "../find-runs.js";
import { groupBy } from "../group.js";
import { plural } from "../labels.js";

/** A planned run of a matrix that has no result, with the reason that its publisher stated. */
export interface MissingRun {
  id: string;
  task: string;
  reason: string;
}

export interface Completeness {
  /** Those to publish: all but the unfinished ones whose absence has a stated reason. */
  runs: NamedRun[];
  missing: MissingRun[];
  /** Each names a place and a fix. With any, there is to be no site. */
  gaps: string[];
}

export function describeUnfinished({ folder, pending }: NamedRun): string {
  const state =
    pending > 0
      ? `${plural(pending, "submission")} may lie on its curve unproven`
      : "its ledger has no sealed end";
  return `${folder}: the run is not complete: ${state}. Finish it with \`jbench resume ${shellWord(folder)}\`.`;
}

/** Looks for what would let a publisher show only the runs that went well. */
export function checkCompleteness({ runs, matrices }: Results): Completeness {
  const cellOf = ({ config: { matrix } }: NamedRun) => (matrix ? `${matrix.planSha256} ${matrix.id}` : "");
  const byCell = new Map(groupBy(runs, cellOf).map((group) => [cellOf(group[0]), group]));
  const excused = new Set<NamedRun>();
  const planned = new Set<NamedRun>();
  const missing: MissingRun[] = [];
  const gaps: string[] = [];

  for (const matrix of matrices) {
    for (const entry of matrix.entries) {
      const { id, task, reason } = entry;
      const attempts = byCell.get(`${matrix.sha256} ${id}`) ?? [];
      for (const run of attempts) {
        planned.add(run);
        if (reason !== null && !run.complete) excused.add(run);
        if (run.config.task.digest !== task.digest || run.config.settings.model !== entry.settings.model) {
          gaps.push(`${run.folder}: its task or model is not that of ${id} in its matrix's plan.`);
        }
      }
      if (attempts.length < entry.folders.length) {
        gaps.push(
          `${entry.folders.join(", ")}: a run of the matrix was left out. Give all of ${matrix.folder}.`,
        );
      } else if (attempts.length === 0 && reason === null) {
        gaps.push(describeMissing(matrix, id));
      } else if (reason !== null && !attempts.some((run) => run.complete && run.valid)) {
        missing.push({ id, task: idFrom(task.name, task.version), reason });
      }
    }
  }
  for (const run of runs) {
    if (!run.complete && !excused.has(run)) gaps.push(describeUnfinished(run));
    if (run.config.matrix && !planned.has(run)) {
      gaps.push(
        `${run.folder}: it belongs to a matrix whose plan.json is not here. Give the matrix's folder.`,
      );
    }
  }
  return { runs: runs.filter((run) => !excused.has(run)), missing, gaps };
}

function describeMissing(matrix: Matrix, id: string): string {
  return (
    `${matrix.folder}: the planned run ${id} is missing. Run the matrix again, or say why with ` +
    `\`jbench matrix FILE --skip ${id} --reason TEXT\`.`
  );
}

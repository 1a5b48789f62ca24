import { type Curve, isCounted } from "../curve.js";
import { compareText, groupBy, groupByTask, hasDraws } from "../group.js";
import { type Contestant, contestantKey, type TaskVersion, taskLabel } from "../labels.js";
import { type Difference, difference, type Samples } from "../statistics.js";
import { type Measures, measure, type Questions, scoresAt } from "./measures.js";

export interface Row extends Contestant {
  /** Null if the contestant has no counted run on one of the table's tasks. Nothing is filled in. */
  measures: Measures | null;
  missingTasks: string[];
  invalidRuns: number;
  unfinishedRuns: number;
  /** This row's score less that of the first row, and of the row above. `row` is an index in the table. */
  against: (Difference & { row: number })[];
}

/** Contestants, best first, on one task version or on the mean of several. A family is there as all its draws. */
export interface Table {
  tasks: TaskVersion[];
  rows: Row[];
}

/** `runsByTask` holds the runs of one lane, with those that failed to be in it, a list for each task or family. */
export function tableOf(runsByTask: readonly (readonly Curve[])[], questions: Questions): Table {
  const subjects = runsByTask.map((runs) => groupByTask(runs).map(([first]) => versionOf(first)));
  const paired = runsByTask.map(hasDraws);
  const ranked = groupBy(runsByTask.flat(), contestantKey)
    .map((curves) => rowOf(curves, subjects, questions))
    .sort(
      ({ row: a }, { row: b }) =>
        sortKeyOf(b) - sortKeyOf(a) || compareText(contestantKey(a), contestantKey(b)),
    );
  for (const [index, { row, samples }] of ranked.entries()) {
    if (index === 0 || !samples) continue;
    for (const other of new Set([0, index - 1])) {
      // Rows without a score come last, so those above this one have samples.
      row.against.push({ row: other, ...difference(samples, ranked[other].samples as Samples, paired) });
    }
  }
  return { tasks: subjects.flat(), rows: ranked.map(({ row }) => row) };
}

function versionOf({ task, taskVersion, taskDigest, family }: Curve): TaskVersion {
  return { task, taskVersion, taskDigest, ...(family && { family }) };
}

/** Equal scores share a rank, as in 1, 1, 3. Null for a row without a score. */
export function rankOf(row: Row, { rows }: Table): number | null {
  return row.measures?.score ? rows.findIndex((other) => sortKeyOf(other) === sortKeyOf(row)) + 1 : null;
}

function sortKeyOf(row: Row): number {
  return row.measures?.score?.mean ?? -Number.MAX_VALUE;
}

function rowOf(
  curves: readonly Curve[],
  subjects: readonly TaskVersion[][],
  questions: Questions,
): { row: Row; samples: Samples | null } {
  const { agent, model, effort, submitter, displayName } = curves[0];
  const counted = curves.filter(isCounted);
  const runsOn = ({ taskDigest }: TaskVersion) => counted.filter((curve) => curve.taskDigest === taskDigest);
  const runs = subjects.map((draws) => draws.flatMap(runsOn));
  const tasks = subjects.flat();
  const missingTasks = tasks
    .filter((task) => runsOn(task).length === 0)
    .map((task) => taskLabel(task, tasks));
  const isWhole = missingTasks.length === 0;
  const invalidRuns = curves.filter((curve) => !curve.valid).length;
  return {
    row: {
      agent,
      model,
      effort,
      submitter,
      displayName,
      measures: isWhole ? measure(runs, questions) : null,
      missingTasks,
      invalidRuns,
      unfinishedRuns: curves.length - counted.length - invalidRuns,
      against: [],
    },
    samples: isWhole ? scoresAt(runs, questions.headlineSeconds) : null,
  };
}

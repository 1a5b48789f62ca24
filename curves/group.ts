import { type Curve, isCounted } from "./curve.js";
import { mean, type Samples } from "./statistics.js";

/** Items with equal keys, in order of first appearance. No group is empty. */
export function groupBy<T>(items: Iterable<T>, keyOf: (item: T) => string): T[][] {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return [...groups.values()];
}

/** An order that is the same in every locale, since an audit must derive the same tables anywhere. */
export function compareText(a: string, b: string): number {
  return Number(a > b) - Number(a < b);
}

/** As `compareText`, but "run-2" comes before "run-10". */
export function compareNames(a: string, b: string): number {
  const padded = (name: string) => name.replace(/\d+/g, (digits) => digits.padStart(20, "0"));
  return compareText(padded(a), padded(b)) || compareText(a, b);
}

/** Scores compare only within a task digest. The groups come by name, and then the newest version first. */
export function groupByTask(curves: readonly Curve[]): Curve[][] {
  return groupBy(curves, (curve) => curve.taskDigest).sort(
    ([a], [b]) =>
      compareText(a.task, b.task) || b.taskVersion - a.taskVersion || compareText(a.taskDigest, b.taskDigest),
  );
}

/** What weighs as one in a mean: a task version, or a family with all its draws for one protocol and seed. */
export function groupBySubject(curves: readonly Curve[]): Curve[][] {
  return groupBy(groupByTask(curves).flat(), ({ family, lane, taskDigest }) =>
    family ? `${family} ${lane.at(-1)}` : taskDigest,
  );
}

/**
 * The runs of a lane that its mean covers, a list for each task or family. A task is there in its newest version on
 * which a run counts, and a family with each draw on which one does.
 */
export function tasksOfMean(curves: readonly Curve[]): Curve[][] {
  const versions = groupByTask(curves).filter((runs) => runs.some(isCounted));
  return groupBySubject(groupBy(versions, ([curve]) => curve.task).flatMap(([newest]) => newest));
}

/** Whether the runs of one subject span several draws. */
export function hasDraws(runs: readonly Curve[]): boolean {
  return runs.some(({ taskDigest }) => taskDigest !== runs[0].taskDigest);
}

/**
 * For each subject, the values from which its interval comes. A task has one for each run. A family has one for each
 * draw, in the order of their names, so that the draws are what is random, and two contestants' values are pairs.
 */
export function samplesOf(
  subjects: readonly (readonly Curve[])[],
  figureOf: (curve: Curve) => number,
): Samples {
  return subjects.map((runs) =>
    hasDraws(runs) ? groupByTask(runs).map((onDraw) => mean(onDraw.map(figureOf))) : runs.map(figureOf),
  );
}

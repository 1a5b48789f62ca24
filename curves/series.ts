import { UsageError } from "../base/errors.js";
import { type Axis, amountAt, fitScale, type Scale, shareOf } from "./axis.js";
import { type Curve, homeLane, isCounted, isKnownAt, laneLabel, scoreAt } from "./curve.js";
import { compareText, groupBy, groupBySubject, groupByTask, samplesOf, tasksOfMean } from "./group.js";
import { compareLanes, meanTitle } from "./headline.js";
import { contestantKey, contestantLabel, oneLine, plural, subjectLabel } from "./labels.js";
import type { Places } from "./palette.js";
import { type Estimate, estimate, MIN_RUNS, mean } from "./statistics.js";

/** The runs of one contestant in one lane. Its line is their mean, in which each task weighs the same. */
export interface Series {
  label: string;
  curves: Curve[];
  /** The same runs, a list for each task or family. */
  byTask: Curve[][];
  final: Estimate;
  /** Its contestant's place in the palette. */
  place: number;
}

/** What one chart shows: one task version or the mean of several, with the best series first. */
export interface Panel {
  title: string;
  scale: Scale;
  series: Series[];
  /** Each series is then one point: its final score, at what a run used on average. */
  totals: boolean;
  /** Says who is not drawn, and why. */
  omissions: string[];
}

/** From `x` on, until the next step. Unless `isKnown`, a run was cut short before, and this is a lower bound. */
export interface Step extends Estimate {
  x: number;
  isKnown: boolean;
}

export interface View {
  axis: Axis;
  log: boolean;
  totals?: boolean;
}

export function panelsOf(curves: readonly Curve[], view: View, places: Places): Panel[] {
  return groupBySubject(curves).map((runs) => panelOf([runs], view, subjectLabel(runs[0], curves), places));
}

/** For each lane, the mean over its tasks. */
export function meanPanelsOf(curves: readonly Curve[], view: View, places: Places): Panel[] {
  return groupBy(curves.filter(isCounted), homeLane)
    .sort(([a], [b]) => compareLanes(homeLane(a), homeLane(b)))
    .map((runs) => {
      const tasks = tasksOfMean(runs);
      const versions = groupByTask(tasks.flat()).map(([first]) => first);
      const title = tasks.length > 1 ? meanTitle(homeLane(runs[0]), versions) : subjectLabel(runs[0]);
      return panelOf(tasks, view, title, places);
    });
}

const amountsOf = (curve: Curve, { of }: Axis) => [...curve.points, curve.total].map((spent) => spent[of]);

export function requireAmounts(curves: readonly Curve[], axis: Axis): void {
  const lacking = curves.find((curve) => amountsOf(curve, axis).includes(null));
  if (!lacking) return;
  throw new UsageError(
    `The run ${oneLine(lacking.run)} has no record of its ${axis.noun}. Leave it out, or use --x time.`,
  );
}

/** A series that lacks a task, or the axis's amounts for a run, is left out. Nothing is filled in. */
export function panelOf(
  runsByTask: readonly (readonly Curve[])[],
  { axis, log, totals = false }: View,
  title: string,
  places: Places,
): Panel {
  const all = groupBy(runsByTask.flat(), (curve) => contestantKey(curve) + curve.lane)
    .map((curves) => seriesOf(curves, places(curves[0])))
    .sort((a, b) => isAside(a) - isAside(b) || b.final.mean - a.final.mean || compareText(a.label, b.label));
  const tasksIn = (curves: readonly Curve[]) => new Set(curves.map(({ taskDigest }) => taskDigest)).size;
  const tasks = tasksIn(runsByTask.flat());
  const lackOf = ({ curves }: Series) => {
    if (tasksIn(curves) < tasks) return "a run on every task";
    return curves.some((curve) => amountsOf(curve, axis).includes(null)) ? `a record of ${axis.noun}` : "";
  };
  const series = all.filter((one) => !lackOf(one));
  const amounts = series.flatMap((one) =>
    totals ? meanTotal(one, axis) : one.curves.flatMap((curve) => amountsOf(curve, axis) as number[]),
  );
  const omissions = groupBy(all.filter(lackOf), lackOf).map((left) => {
    const who = left.length > 3 ? `${left.length} others` : left.map(({ label }) => label).join(", ");
    return `Not drawn, for lack of ${lackOf(left[0])}: ${who}.`;
  });
  return { title, scale: fitScale(axis, log, amounts), series, totals, omissions };
}

const isAside = ({ curves: [curve] }: Series): number =>
  Math.sign(curve.lane.length) + Number(!isCounted(curve));

function seriesOf(curves: Curve[], place: number): Series {
  const { lane } = curves[0];
  const byTask = groupBySubject(curves);
  return {
    label: contestantLabel(curves[0]) + (lane.length > 0 ? ` (${laneLabel(lane)})` : ""),
    curves,
    byTask,
    final: estimate(samplesOf(byTask, (curve) => curve.best)),
    place,
  };
}

export function meanTotal({ byTask }: Series, { of }: Axis): number {
  return mean(samplesOf(byTask, (curve) => curve.total[of] ?? 0).map(mean));
}

export function describeRepeats({ curves }: Series): string {
  return curves.length === 1 ? "1 run" : `mean of ${plural(curves.length, "run")}`;
}

/** What a reader must be told of a panel's marks. */
export function notesOf({ series, scale, totals, omissions }: Panel): string[] {
  const hasBound = !totals && series.some((one) => !isKnownUpTo(one, scale, endOf(one, scale)));
  return [
    series.some(({ curves }) => curves.length > 1) &&
      (series.some(({ final }) => final.interval)
        ? "Means, with 95 % intervals."
        : `Means. An interval needs ${MIN_RUNS} runs a task.`),
    hasBound && "Where a line turns faint, a run had been cut short.",
    ...omissions,
  ].filter((note) => note !== false);
}

export function endOf({ curves }: Pick<Series, "curves">, { axis, min }: Scale): number {
  return Math.max(min, ...curves.map((curve) => curve.total[axis.of] ?? 0));
}

/** Runs that one time limit ends stop a moment apart. */
const SAME_END = 0.99;

/** On the other axes a score is what that much bought within the run's limits, which is always known. */
function isKnownUpTo({ curves }: Pick<Series, "curves">, { axis }: Scale, x: number): boolean {
  return axis.of !== "activeSeconds" || curves.every((curve) => isKnownAt(curve, x * SAME_END));
}

export function stepAt(series: Pick<Series, "curves" | "byTask">, scale: Scale, x: number): Step {
  const scores = samplesOf(series.byTask, (curve) => scoreAt(curve, x, scale.axis.of));
  return { x, ...estimate(scores), isKnown: isKnownUpTo(series, scale, x) };
}

/**
 * The steps of a series, up to the end of its longest run. Changes are moved right to the next of `resolution`
 * places, which bounds a picture's size and never shows a score before it was reached.
 */
export function stepsOf(series: Pick<Series, "curves" | "byTask">, scale: Scale, resolution: number): Step[] {
  const end = endOf(series, scale);
  const shares = new Set<number>();
  for (const curve of series.curves) {
    for (const amount of amountsOf(curve, scale.axis) as number[]) {
      const share = Math.ceil(shareOf(scale, amount) * resolution);
      // Rounding in the scale must not put the place a hair before its point.
      shares.add(amountAt(scale, share / resolution) < amount ? share + 1 : share);
    }
  }
  const places = [scale.min, end, ...[...shares].map((share) => amountAt(scale, share / resolution))];
  const steps: Step[] = [];
  for (const x of [...new Set(places)].filter((place) => place <= end).sort((a, b) => a - b)) {
    const [step, last] = [stepAt(series, scale, x), steps.at(-1)];
    if (last?.mean !== step.mean || last.isKnown !== step.isKnown || x === end) steps.push(step);
  }
  return steps;
}

/** The scores that a panel must show: the given's 0, its means with their last intervals, and `others`. */
export function scoreRange(
  { series, totals }: Panel,
  others: readonly number[] = [],
): { low: number; high: number } {
  const scores = series.flatMap(({ byTask, final: { mean: end, interval } }) => {
    const start = mean(byTask.map((repeats) => mean(repeats.map((curve) => curve.startScore))));
    return totals ? [end, interval?.low ?? end, interval?.high ?? end] : [start, end, interval?.high ?? end];
  });
  const [low, high] = [Math.min(0, ...scores, ...others), Math.max(0, ...scores, ...others)];
  return { low, high: high - low < 0.01 ? low + 0.1 : high };
}

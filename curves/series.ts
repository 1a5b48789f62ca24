import { UsageError } from "../base/errors.js";
import { type Axis, amountAt, fitScale, type Scale, shareOf } from "./axis.js";
import { type Curve, scoreAt } from "./curve.js";
import { compareText, groupBy, groupByTask } from "./group.js";
import { contestantKey, contestantLabel, laneLabel, oneLine, plural, taskLabel } from "./labels.js";
import { median } from "./statistics.js";

/** The repeats of one agent, model and effort, in one lane, on one task version. */
export interface Series {
  label: string;
  curves: Curve[];
  /** The median of the repeats' final scores. */
  final: number;
}

/** What one chart shows: one task version, with the best series first. */
export interface Panel {
  title: string;
  scale: Scale;
  series: Series[];
}

/** From `x` on, until the next step: the repeats' median, lowest and highest score. */
export interface Step {
  x: number;
  median: number;
  low: number;
  high: number;
}

export interface View {
  axis: Axis;
  log: boolean;
}

export function panelsOf(curves: readonly Curve[], view: View): Panel[] {
  return groupByTask(curves).map((runs) => panelOf(runs, view, taskLabel(runs[0], curves)));
}

/** The curves must share a task digest. */
export function panelOf(curves: readonly Curve[], { axis, log }: View, title: string): Panel {
  const amounts = curves.flatMap((curve) =>
    [...curve.points, curve.total].map((spent) => {
      const amount = spent[axis.of];
      if (amount !== null) return amount;
      throw new UsageError(
        `The run ${oneLine(curve.run)} has no record of its ${axis.title.toLowerCase()}. Leave it out, or use --x time.`,
      );
    }),
  );
  const series = groupBy(curves, (curve) => contestantKey(curve) + curve.lane)
    .map(seriesOf)
    .sort((a, b) => isAside(a) - isAside(b) || b.final - a.final || compareText(a.label, b.label));
  return { title, scale: fitScale(axis, log, amounts), series };
}

const isAside = (series: Series): number => Math.sign(series.curves[0].lane.length);

function seriesOf(curves: Curve[]): Series {
  const { lane } = curves[0];
  return {
    label: contestantLabel(curves[0]) + (lane.length > 0 ? ` (${laneLabel(lane)})` : ""),
    curves,
    final: median(curves.map((curve) => curve.best)),
  };
}

export const BAND_NOTE = "A band runs from the lowest to the highest of the repeats.";

export function describeRepeats({ curves }: Series): string {
  return curves.length === 1 ? "1 run" : `median of ${plural(curves.length, "run")}`;
}

/**
 * The steps of repeats, up to the end of the longest. Changes are moved right to the next of `resolution`
 * places, which bounds a picture's size and never shows a score before it was reached.
 */
export function stepsOf(curves: readonly Curve[], scale: Scale, resolution: number): Step[] {
  const { of } = scale.axis;
  const end = Math.max(scale.min, ...curves.map((curve) => curve.total[of] ?? 0));
  const places = new Set([scale.min, end]);
  for (const point of curves.flatMap((curve) => curve.points)) {
    const amount = point[of] ?? 0;
    const place = amountAt(scale, Math.ceil(shareOf(scale, amount) * resolution) / resolution);
    // Rounding in the scale must not put the place a hair before its point.
    places.add(Math.min(end, Math.max(place, amount)));
  }
  const steps: Step[] = [];
  for (const x of [...places].sort((a, b) => a - b)) {
    const scores = curves.map((curve) => scoreAt(curve, x, of));
    const step = { x, median: median(scores), low: Math.min(...scores), high: Math.max(...scores) };
    const last = steps.at(-1);
    const isSame = last?.median === step.median && last.low === step.low && last.high === step.high;
    if (!isSame || x === end) steps.push(step);
  }
  return steps;
}

/** The scores that a panel must show: all of its own, and the given's 0. */
export function scoreRange({ series }: Panel): { low: number; high: number } {
  const curves = series.flatMap((one) => one.curves);
  const low = Math.min(0, ...curves.map((curve) => curve.startScore));
  const high = Math.max(0, ...curves.map((curve) => curve.best));
  return { low, high: high - low < 0.01 ? low + 0.1 : high };
}

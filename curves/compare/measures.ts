import { type Curve, hasLevelledOff, type Point, scoreAt, startOfLastThird, timeToReach } from "../curve.js";
import { type Estimate, estimate, geometricEstimate, type Samples } from "../statistics.js";

/** What a comparison reports. All times are active seconds. */
export interface Questions {
  /** The time at which scores are ranked, or null for the end of each run. */
  headlineSeconds: number | null;
  times: number[];
  targets: number[];
  /** The names of the tasks of the headlines that the runs are in. */
  headlineTasks: string[];
}

/** One contestant's runs, a list for each task. No list is empty. */
export type RunsByTask = readonly (readonly Curve[])[];

export interface Measures {
  runs: number;
  /** What rows are ranked by: the score at `headlineSeconds`. Null if a run was cut short before then. */
  score: Estimate | null;
  final: Estimate;
  at: { seconds: number; score: Estimate | null }[];
  /** `seconds` is null unless every run got there, since the mean of those that did would flatter. */
  reach: { score: number; reachedRuns: number; seconds: Estimate | null }[];
  levelledOffRuns: number;
}

// A time limit may stop a run an instant before the time itself.
const CLOCK_SLACK_SECONDS = 1;
// A geometric mean needs positive times, and the ledger's clock counts milliseconds.
const LEAST_SECONDS = 0.001;

/** Each run's score at a time, or at its end. Null if that is unknown for any of them. */
export function scoresAt(runs: RunsByTask, seconds: number | null): Samples | null {
  if (seconds === null) return runs.map((curves) => curves.map((curve) => curve.best));
  const isUnknown = ({ cutShort, total }: Curve) =>
    cutShort && total.activeSeconds + CLOCK_SLACK_SECONDS < seconds;
  return runs.flat().some(isUnknown)
    ? null
    : runs.map((curves) => curves.map((curve) => scoreAt(curve, seconds)));
}

export function measure(runs: RunsByTask, { headlineSeconds, times, targets }: Questions): Measures {
  const all = runs.flat();
  const estimateAt = (seconds: number | null) => {
    const samples = scoresAt(runs, seconds);
    return samples && estimate(samples);
  };
  return {
    runs: all.length,
    score: estimateAt(headlineSeconds),
    final: estimateAt(null) as Estimate,
    at: times.map((seconds) => ({ seconds, score: estimateAt(seconds) })),
    reach: targets.map((score) => {
      const samples = runs.map((curves) =>
        curves
          .map((curve) => timeToReach(curve, score))
          .filter((seconds) => seconds !== null)
          .map((seconds) => Math.max(seconds, LEAST_SECONDS)),
      );
      const reachedRuns = samples.flat().length;
      return { score, reachedRuns, seconds: reachedRuns === all.length ? geometricEstimate(samples) : null };
    }),
    levelledOffRuns: all.filter(hasLevelledOff).length,
  };
}

/** The points of a curve on which its measures depend. */
export function reportedPoints(curve: Curve, { headlineSeconds, times, targets }: Questions): Point[] {
  const moments = [Infinity, headlineSeconds ?? Infinity, startOfLastThird(curve), ...times];
  const scores = moments.map((seconds) => scoreAt(curve, seconds));
  const firsts = targets.map((target) => curve.points.find((point) => point.score >= target));
  return curve.points.filter((point) => scores.includes(point.score) || firsts.includes(point));
}

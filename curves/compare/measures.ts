import {
  type Curve,
  hasLevelledOff,
  isKnownAt,
  type Point,
  scoreAt,
  startOfLastThird,
  timeToReach,
} from "../curve.js";
import { samplesOf } from "../group.js";
import { type Estimate, estimate, geometricEstimate, mean, type Samples } from "../statistics.js";

/** What a comparison reports. All times are active seconds. */
export interface Questions {
  /** The time at which scores are ranked, or null for the end of each run. */
  headlineSeconds: number | null;
  times: number[];
  targets: number[];
  /** The names of the tasks of the headlines that the runs are in. */
  headlineTasks: string[];
}

/** One contestant's runs, a list for each task or family. No list is empty. */
export type RunsByTask = readonly (readonly Curve[])[];

export interface Measures {
  runs: number;
  /** What rows are ranked by: the score at `headlineSeconds`. Null if a run was cut short before then. */
  score: Estimate | null;
  final: Estimate;
  /** What the mean of `final` would be if undecided scores counted. Present only if that is higher. */
  withUndecided?: number;
  at: { seconds: number; score: Estimate | null }[];
  /** `seconds` is null unless every run got there, since the mean of those that did would flatter. */
  reach: { score: number; reachedRuns: number; seconds: Estimate | null }[];
  levelledOffRuns: number;
  /** Those that ended too early to tell whether they had levelled off. */
  cutShortRuns: number;
  /** What a whole run used, on average. Null if that is unknown for any. */
  tokens: number | null;
  costUsd: number | null;
}

// A geometric mean needs positive times, and the ledger's clock counts milliseconds.
const LEAST_SECONDS = 0.001;

/** Each run's score at a time, or at its end. Null if that is unknown for any of them. */
export function scoresAt(runs: RunsByTask, seconds: number | null): Samples | null {
  if (seconds === null) return samplesOf(runs, (curve) => curve.best);
  if (!runs.flat().every((curve) => isKnownAt(curve, seconds))) return null;
  return samplesOf(runs, (curve) => scoreAt(curve, seconds));
}

export type Ending = "cut short" | "levelled off" | "still rising";

/** A time limit that lets a run reach every reported time is its planned end. Any other stop cuts it short. */
export function endingOf(curve: Curve, { headlineSeconds, times }: Questions): Ending {
  const isPlanned =
    curve.endReason === "max-time" && isKnownAt(curve, Math.max(headlineSeconds ?? 0, ...times));
  if (curve.cutShort && !isPlanned) return "cut short";
  return hasLevelledOff(curve) ? "levelled off" : "still rising";
}

export function measure(runs: RunsByTask, questions: Questions): Measures {
  const { headlineSeconds, times, targets } = questions;
  const all = runs.flat();
  const endings = all.map((curve) => endingOf(curve, questions));
  const meanOf = (figureOf: (curve: Curve) => number) => mean(samplesOf(runs, figureOf).map(mean));
  const meanUse = (of: "tokens" | "costUsd") =>
    all.some(({ total }) => total[of] === null) ? null : meanOf(({ total }) => total[of] as number);
  const estimateAt = (seconds: number | null) => {
    const samples = scoresAt(runs, seconds);
    return samples && estimate(samples);
  };
  return {
    runs: all.length,
    score: estimateAt(headlineSeconds),
    final: estimateAt(null) as Estimate,
    ...(all.some((curve) => curve.bestUndecided !== undefined) && {
      withUndecided: meanOf((curve) => curve.bestUndecided ?? curve.best),
    }),
    at: times.map((seconds) => ({ seconds, score: estimateAt(seconds) })),
    reach: targets.map((score) => {
      const reachedRuns = all.filter((curve) => timeToReach(curve, score) !== null).length;
      const secondsOf = (curve: Curve) => Math.max(timeToReach(curve, score) as number, LEAST_SECONDS);
      const seconds = reachedRuns === all.length ? geometricEstimate(samplesOf(runs, secondsOf)) : null;
      return { score, reachedRuns, seconds };
    }),
    levelledOffRuns: endings.filter((ending) => ending === "levelled off").length,
    cutShortRuns: endings.filter((ending) => ending === "cut short").length,
    tokens: meanUse("tokens"),
    costUsd: meanUse("costUsd"),
  };
}

/** The points of a curve on which its measures depend. */
export function reportedPoints(curve: Curve, { headlineSeconds, times, targets }: Questions): Point[] {
  const moments = [Infinity, headlineSeconds ?? Infinity, startOfLastThird(curve), ...times];
  const scores = moments.map((seconds) => scoreAt(curve, seconds));
  const firsts = targets.map((target) => curve.points.find((point) => point.score >= target));
  return curve.points.filter((point) => scores.includes(point.score) || firsts.includes(point));
}

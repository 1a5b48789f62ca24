import jStat from "jstat";

/** Fewer runs than this get no interval and support no claim. */
export const MIN_RUNS = 3;
const ALPHA = 0.05;

/** The values of one quantity, one list for each task. Tasks weigh the same, however many runs each has. */
export type Samples = readonly (readonly number[])[];

export interface Interval {
  low: number;
  high: number;
}

export interface Estimate {
  mean: number;
  /** At 95 %. Null when a task has fewer than MIN_RUNS runs. */
  interval: Interval | null;
  runs: number;
}

export interface Difference {
  mean: number;
  interval: Interval | null;
  verdict: "higher" | "lower" | "not distinguishable" | "too few runs";
}

export function mean(values: readonly number[]): number {
  // Measuring from the first value makes the mean of equal values exact, and so their spread exactly 0.
  return values[0] + sum(values.map((value) => value - values[0])) / values.length;
}

/** The mean over tasks of each task's mean. On one task its interval is Student's. */
export function estimate(samples: Samples): Estimate {
  const centre = mean(samples.map(mean));
  return {
    mean: centre,
    interval: intervalAround(centre, samples, samples.length),
    runs: sum(samples.map((sample) => sample.length)),
  };
}

/**
 * As `estimate`, for positive quantities that vary by factors, such as times: the mean is geometric.
 * On the plain scale their skew makes the interval miss too often, and reach below zero.
 */
export function geometricEstimate(samples: Samples): Estimate {
  const { mean, interval, runs } = estimate(samples.map((sample) => sample.map(Math.log)));
  return {
    mean: Math.exp(mean),
    interval: interval && { low: Math.exp(interval.low), high: Math.exp(interval.high) },
    runs,
  };
}

/**
 * `first` minus `second`, which must cover the same tasks, with Welch's interval. Where a task is `paired`, both
 * have a value for each of the same draws, and only the gaps between those vary.
 */
export function difference(first: Samples, second: Samples, paired: readonly boolean[] = []): Difference {
  const gap = mean(first.map(mean)) - mean(second.map(mean));
  const varying = first.flatMap((sample, task) =>
    paired[task] ? [sample.map((value, draw) => value - second[task][draw])] : [sample, second[task]],
  );
  const interval = intervalAround(gap, varying, first.length);
  if (!interval) return { mean: gap, interval, verdict: "too few runs" };
  const isClear =
    interval.low === interval.high
      ? gap !== 0 && chanceOfCleanSplit(first, second, paired) <= ALPHA
      : interval.low > 0 || interval.high < 0;
  if (!isClear) return { mean: gap, interval, verdict: "not distinguishable" };
  return { mean: gap, interval, verdict: gap > 0 ? "higher" : "lower" };
}

/** For a sum of the samples' means, each weighted by ±1/tasks, with Welch–Satterthwaite degrees of freedom. */
function intervalAround(centre: number, samples: Samples, tasks: number): Interval | null {
  if (samples.some((sample) => sample.length < MIN_RUNS)) return null;
  const variances = samples.map((sample) => variance(sample) / sample.length);
  const total = sum(variances);
  if (total === 0) return { low: centre, high: centre };
  const freedom = 1 / sum(variances.map((part, i) => (part / total) ** 2 / (samples[i].length - 1)));
  const margin = (jStat.studentt.inv(1 - ALPHA / 2, freedom) * Math.sqrt(total)) / tasks;
  return { low: centre - margin, high: centre + margin };
}

/**
 * Scores are exact, so repeats can tie, and with no spread at all a t test would call any gap certain.
 * This is the exact permutation test in its place: the chance that shuffling the runs between the sides
 * parts them as cleanly, in one direction on every task that differs. Three a side give 0.1.
 * Paired values can only change places with each other.
 */
function chanceOfCleanSplit(first: Samples, second: Samples, paired: readonly boolean[]): number {
  const gaps = first.map((sample, task) => sample[0] - second[task][0]);
  if (gaps.some((gap) => gap > 0) && gaps.some((gap) => gap < 0)) return 1;
  let chance = 2;
  for (const [task, gap] of gaps.entries()) {
    if (gap === 0) continue;
    for (let i = 1; i <= first[task].length; i++)
      chance *= paired[task] ? 1 / 2 : i / (second[task].length + i);
  }
  return chance;
}

function variance(values: readonly number[]): number {
  const centre = mean(values);
  return sum(values.map((value) => (value - centre) ** 2)) / (values.length - 1);
}

function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

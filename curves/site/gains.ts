import type { Run } from "../../harness/run/read-run.js";

export interface Gain {
  /** The best proven submission before this one; 0 is the start. */
  bestBefore: number;
  /** Its score less that one's. Null if it has no score. */
  gain: number | null;
  isPoint: boolean;
  /** Of equal gains, the first. */
  isLargest: boolean;
}

/** One for each of a run's submissions, in order. */
export function gainsOf({ config, submissions, points }: Run): Gain[] {
  const onCurve = new Set(points.map((point) => point.submission));
  let best = { submission: 0, score: config.start.score };
  let largest: Gain | undefined;
  const gains = submissions.map(({ submission, score }) => {
    const isPoint = onCurve.has(submission);
    const gain = score === null ? null : score - best.score;
    const own = { bestBefore: best.submission, gain, isPoint, isLargest: false };
    if (isPoint) best = { submission, score: score as number };
    if (isPoint && (gain as number) > (largest?.gain ?? 0)) largest = own;
    return own;
  });
  if (largest) largest.isLargest = true;
  return gains;
}

import { groupBy } from "../../curves/group.js";
import { mean } from "../../curves/statistics.js";
import type { Point } from "./measure.js";

/** A cost, or a time. */
export type Measure = (point: Point) => number;

/** The geometric mean of the back ends. */
export const realTime: Measure = ({ nanoseconds }) => 2 ** mean(nanoseconds.map(Math.log2));

export const byTask = (points: readonly Point[]): Point[][] => groupBy(points, ({ task }) => task);

/** Two implementations of one task. Both figures are log2 of a speed-up, and the score is never below 0. */
export interface Pair {
  from: Point;
  to: Point;
  score: number;
  real: number;
}

export function pairsOf(points: readonly Point[], cost: Measure, time = realTime): Pair[] {
  return byTask(points).flatMap((own) => {
    const ranked = own.map((point) => ({ point, cost: cost(point) })).sort((a, b) => b.cost - a.cost);
    return ranked.flatMap((from, index) =>
      ranked.slice(index + 1).map((to) => ({
        from: from.point,
        to: to.point,
        score: Math.log2(from.cost / to.cost),
        real: Math.log2(time(from.point) / time(to.point)),
      })),
    );
  });
}

/** The root mean square of the score less the real speed-up. */
export function scoreError(pairs: readonly Pair[]): number {
  return Math.sqrt(mean(pairs.map(({ score, real }) => (score - real) ** 2)));
}

/** Of the pairs whose score is in [least, most): how many, the share that is faster, and the worst slow-down. In per cent. */
export function gainsWithin(
  pairs: readonly Pair[],
  least: number,
  most = Infinity,
): { pairs: number; faster: number; slower: number } {
  const reals = pairs.filter(({ score }) => score >= least && score < most).map(({ real }) => real);
  return {
    pairs: reals.length,
    faster: (100 * reals.filter((real) => real > 0).length) / reals.length,
    slower: 100 * (2 ** -Math.min(0, ...reals) - 1),
  };
}

import { groupBy } from "../../curves/group.js";
import { mean } from "../../curves/statistics.js";
import { RULES_1 } from "../../rules/versions.js";
import { FIXED } from "./corpus.js";
import type { Point } from "./measure.js";
import { byTask, pairsOf, realTime, scoreError } from "./statistics.js";
import { CHANGES, costUnder, NOT_BY_HAND, type Term, termsOf, timesOf } from "./terms.js";

/**
 * How hard prices are held to table 1's, which came from how engines compile each opcode. That says much of prices
 * within a unit of the processor, and little of one unit against another, or of an event.
 */
const STIFFNESS = { ofATerm: 0.01, ofAUnit: 0.0005 };
const UNITS = [
  /^\w+\.(load|store)/,
  /^(v128|\w+x\d+)\./,
  /f(32|64)/,
  /^(i32|i64|select|\w+ByConstant)/,
  /^(if|else|br|call|global)/,
];
const STEPS = 600;
const STEP_SIZE = 4;
/** A change must earn the words that it takes to explain. */
const LEAST_GAIN = 0.01;

/**
 * The prices with the least squared error in log2(time / cost), each task at its own scale. Families weigh the same, as do
 * a family's tasks. An integer addition stays at 1.
 */
export function fitPrices(terms: readonly Term[], points: readonly Point[]): Term[] {
  const families = groupBy(points, ({ family }) => family).map(byTask);
  const tasks = families.flatMap((own) =>
    own.map((task) => ({
      weight: 1 / (families.length * own.length * task.length),
      rows: task.map((point) => terms.map((term) => term.price * timesOf(term, point.counts))),
      times: task.map((point) => Math.log(realTime(point))),
    })),
  );
  const units = terms.map(({ keys: [key] }, index) => {
    const unit = UNITS.findIndex((pattern) => pattern.test(key));
    return unit < 0 ? UNITS.length + index : unit;
  });
  const [ofTerms, ofUnits] = [terms, [...UNITS, ...terms]].map((all) => all.map(() => 0));
  const logFactorOf = (term: number) => ofTerms[term] + ofUnits[units[term]];
  for (let step = 0; step < STEPS; step++) {
    const factors = terms.map((_, term) => Math.exp(logFactorOf(term)));
    const slopes = terms.map(() => 0);
    for (const { weight, rows, times } of tasks) {
      const costs = rows.map((row) => row.reduce((sum, part, term) => sum + part * factors[term], 0));
      const errors = costs.map((cost, index) => Math.log(cost) - times[index]);
      const scale = mean(errors);
      for (const [index, row] of rows.entries()) {
        const pull = (weight * (errors[index] - scale)) / costs[index];
        for (let term = 0; term < row.length; term++) slopes[term] += pull * row[term] * factors[term];
      }
    }
    for (const unit of ofUnits.keys()) ofUnits[unit] *= 1 - STEP_SIZE * STIFFNESS.ofAUnit;
    for (const [term, slope] of slopes.entries()) {
      ofTerms[term] -= STEP_SIZE * (slope + STIFFNESS.ofATerm * ofTerms[term]);
      ofUnits[units[term]] -= STEP_SIZE * slope;
    }
  }
  const addition = logFactorOf(terms.findIndex(({ keys }) => keys.includes("i32.add")));
  return terms.map((term, index) => ({
    ...term,
    price: term.price * Math.exp(logFactorOf(index) - addition),
  }));
}

/** The mean over the families of the error on each, when the prices are fitted on all else. */
export function crossValidate(terms: readonly Term[], points: readonly Point[]): number {
  const families = groupBy(points, ({ family }) => family).filter(([{ family }]) => family !== FIXED);
  return mean(
    families.map((own) => {
      const fitted = fitPrices(
        terms,
        points.filter((point) => !own.includes(point)),
      );
      return scoreError(pairsOf(own, ({ counts }) => costUnder(fitted, counts)));
    }),
  );
}

export interface Trial {
  change: string;
  error: number;
  isTaken: boolean;
}

/** Takes the change that helps most, again and again. The last round's trials say what the others would have done. */
export function chooseTerms(points: readonly Point[]): { terms: Term[]; trials: Trial[] } {
  let terms = termsOf(RULES_1.cost);
  const trials: Trial[] = [{ change: "table 1's terms", error: crossValidate(terms, points), isTaken: true }];
  for (;;) {
    const tried = Object.keys(CHANGES)
      .filter((change) => trials.every((trial) => trial.change !== change))
      .map((change) => ({ change, error: crossValidate(CHANGES[change](terms), points), isTaken: false }))
      .sort((a, b) => a.error - b.error);
    const best = tried.find(({ change }) => !NOT_BY_HAND.includes(change));
    if (!best || best.error > trials[trials.length - 1].error - LEAST_GAIN)
      return { terms: fitPrices(terms, points), trials: [...trials, ...tried] };
    trials.push({ ...best, isTaken: true });
    terms = CHANGES[best.change](terms);
  }
}

import { type Grade, passes } from "./grade-result.js";

/**
 * A reward that ranks all submissions. A proven submission earns its speed-up over the given, 2^score, so the given
 * earns 1 and any proven submission more than 0. One that is only screened earns at most 1. A failure earns 0.
 */
export function reward(grade: Grade): number {
  if (!passes(grade)) return 0;
  const speedUp = grade.givenCost / grade.cost;
  return grade.verdict === "proven" ? speedUp : Math.min(speedUp, 1);
}

/**
 * The proven score above that of the start, and 0 for anything else. So handing back the start earns nothing.
 * `startScore` is 0 for the given, and below 0 for a plain start.
 */
export function gain(grade: Grade, startScore = 0): number {
  return grade.verdict === "proven" ? Math.max(grade.score - startScore, 0) : 0;
}

import { type Grade, passes } from "./grade-result.js";

/**
 * The one reward for training. A proven submission earns its speed-up over the given, 2^score, so the given
 * earns 1 and any proven submission more than 0. One that is only screened earns at most 1. A failure earns 0.
 */
export function reward(grade: Grade): number {
  if (!passes(grade)) return 0;
  const speedUp = grade.givenCost / grade.cost;
  return grade.verdict === "proven" ? speedUp : Math.min(speedUp, 1);
}

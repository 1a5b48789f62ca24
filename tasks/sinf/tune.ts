import type { HardCase } from "../machinery/rounding/hard-cases.js";

/** In units in the last place. Small, so that no input outside the hard cases comes near a boundary. */
const MOVES = [1n, -1n, 2n, -2n, 3n, -3n, 4n, -4n];

/** The given's arithmetic up to its final rounding, with `table` in place of its own. */
export type Evaluate = (table: Float64Array, x: number) => number;

/**
 * Moves entries of a table by a few units in the last place, until every hard case rounds correctly. Each
 * step makes the smallest move that mends the first wrong case and leaves fewer wrong in all. Zeros stay.
 */
export function tune(exact: readonly number[], evaluate: Evaluate, cases: readonly HardCase[]): number[] {
  const table = Float64Array.from(exact);
  const bits = new BigInt64Array(table.buffer);
  const isWrong = ({ x, result }: HardCase): boolean => Math.fround(evaluate(table, x)) !== result;

  function mend(wrong: HardCase[]): void {
    for (const move of MOVES) {
      for (let i = 0; i < table.length; i++) {
        if (table[i] === 0) continue;
        bits[i] += move;
        if (!isWrong(wrong[0]) && cases.filter(isWrong).length < wrong.length) return;
        bits[i] -= move;
      }
    }
    throw new Error(`No small move of one entry mends x = ${wrong[0].x}. Use a more accurate approximation.`);
  }

  for (let wrong = cases.filter(isWrong); wrong.length > 0; wrong = cases.filter(isWrong)) mend(wrong);
  return [...table];
}

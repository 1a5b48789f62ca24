import { seededRandom } from "../../base/random.js";
import { type Case, fillFreeBits } from "./cases.js";

const BLOCKS = 2 ** 14;
const FEWEST_A_CASE = 8;

/** Blocks of every case, side by side: all zeros, all ones, and then random ones with few, half or most bits set. */
export function screenBlocks(inputBytes: number, cases: readonly Case[]): Uint8Array {
  const random = seededRandom(inputBytes);
  const extremes = [() => 0, () => 0xff];
  const mixtures = [
    random,
    () => random() & random() & random(),
    random,
    () => random() | random() | random(),
  ];
  const each = Math.max(FEWEST_A_CASE, Math.ceil(BLOCKS / cases.length));
  const blocks = new Uint8Array(each * cases.length * inputBytes);
  for (let n = 0; n < each; n++) {
    for (const [index, { fixed }] of cases.entries()) {
      const filler = extremes[n] ?? mixtures[n % mixtures.length];
      blocks.set(fillFreeBits(inputBytes, fixed, filler), (n * cases.length + index) * inputBytes);
    }
  }
  return blocks;
}

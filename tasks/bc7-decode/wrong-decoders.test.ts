import { afterAll, expect, test } from "vitest";
import { decodeText, textSource } from "../../compilers/source.js";
import { Grader } from "../../harness/grading/grader.js";
import { loadTask } from "../machinery/load.js";

const task = loadTask("bc7-decode@1");
const grader = new Grader();
afterAll(() => grader.close());

/** The given, but for one bit of pixel 1's red on the blocks where `condition` holds. */
async function gradesWhenWrongOn(condition) {
  const given = decodeText(task.given.source.bytes).replace("export function run(", "function decode(");
  const source = textSource(
    "as",
    `${given}
    export function run(block: usize, out: usize): void {
      decode(block, out);
      const low = load<u64>(block), high = load<u64>(block, 8);
      if (${condition}) store<u8>(out, load<u8>(out, 4) ^ 1, 4);
    }`,
  );
  expect(await grader.grade(task, source, { quick: true })).toMatchObject({ verdict: "screened" });
  return grader.grade(task, source);
}

// Mode 0, partition 0: red's first endpoints are bits 5 to 12, their low bits 77 and 78, and pixel 1's index 85 to 87.
const ONE_VALUE = "(low & 0x1fff) == 0x16a1 && ((high >> 13) & 3) == 1 && ((high >> 21) & 7) == 5";

test("a decoder that is wrong on one value of one slice is refuted", async () => {
  expect(await gradesWhenWrongOn(ONE_VALUE)).toMatchObject({
    verdict: "wrong",
    counterexample: { firstDifference: expect.stringContaining("pixel 1, red") },
  });
});

test("one that is wrong only where two distant pixels' indices meet is refuted", async () => {
  const meeting = "(low & 0x1fff) == 0x16a1 && ((high >> 21) & 7) == 5 && ((high >> 59) & 7) == 3";
  expect(await gradesWhenWrongOn(meeting)).toMatchObject({ verdict: "wrong" });
});

test("one that is wrong on a single block is not proven", async () => {
  const grade = await gradesWhenWrongOn("low == 0x1234567890abcd40 && high == 0x0fedcba987654321");
  expect(grade).toMatchObject({
    verdict: "undecided",
    reason: expect.stringMatching(/^solution.ts:\d+: .*pixel 1, red/),
  });
});

import { afterAll, describe, expect, test } from "vitest";
import { canonicalJson, sha256 } from "../../base/hash.js";
import { seededRandom } from "../../base/random.js";
import { Grader } from "../../harness/grading/grader.js";
import { times } from "../machinery/families/drawing.js";
import { SIZES } from "../machinery/families/family.js";
import { family } from "./family.js";

const grader = new Grader({ blocking: true });
afterAll(() => grader.close());

const make = (size, seed) => grader.instances.make({ family: "scanner", version: 1, size, seed });

// A released version never changes. If one of these fails, make the change a new version of the family.
describe("version 1", () => {
  test("draws the same texts", () => {
    const draws = SIZES.flatMap((size) => times(8, (seed) => family.draw(size, seededRandom(seed))));
    expect(sha256(canonicalJson(draws))).toBe(
      "7421faa24b71b5322097d10b3ad7bc6c3d96ceceda3667a0520457203bc16bf9",
    );
  });

  test.each([
    ["small", "5daa88188f5ed73449816e0c7d09acbc3d7810c813c9aba488eb1da9722a7577"],
    ["medium", "9b5e135cd2a6b714e26bb029d38c1a96646dfdf4dc94178b1a41cd50840cba4e"],
    ["large", "429565725917f8a885d44d16b237785986b71545cc7e7e04943d03e8ca394032"],
  ])("pins the digest of %s:golden", async (size, digest) => {
    expect((await make(size, "golden")).digest).toBe(digest);
  });
});

test("the example of a spec is what the oracle gives", async () => {
  const task = await make("large", "golden");
  const [, input, rows] = /`(hex:\w+)`.*\n\n```\ntext.*\n([\w .\n]+)```/.exec(task.spec);
  const { expected } = await grader.attempt(task, task.given.module, input);
  const masks = Buffer.from(expected.slice("hex:".length), "hex").subarray(task.definition.stateBytes);
  const bits = times(8 * masks.length, (n) => ((masks[n >> 3] >> (n & 7)) & 1 ? "1" : "."));
  expect(rows.match(/[1.]{64}/g).join("")).toBe(bits.join(""));
});

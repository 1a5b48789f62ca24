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
      "d9472426c10d5e316d8baf1fe906ca0ac59987008477545f7cf65f76a76416f0",
    );
  });

  test.each([
    ["small", "7d33fde49c2a661fe64cd7aa88b085cb92b07862b0d22a44ba30d080e0fc9496"],
    ["medium", "7522bfac268fac4eff31afe2a45f9a5a633a89b651e4763e8b061d0ba7fce02b"],
    ["large", "1e1fbca5ca59e01abcee5113795dab4ca3996f2f54127446c225f091e345968e"],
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

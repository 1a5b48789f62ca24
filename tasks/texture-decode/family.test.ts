import { afterAll, describe, expect, test } from "vitest";
import { canonicalJson, sha256 } from "../../base/hash.js";
import { seededRandom } from "../../base/random.js";
import { Grader } from "../../harness/grading/grader.js";
import { uncovered } from "../../verifiers/blocks/cases.js";
import { Drawing, times } from "../machinery/families/drawing.js";
import { SIZES } from "../machinery/families/family.js";
import { casesOf, effortOf } from "./cases.js";
import { drawFormat, PLANS } from "./draw-format.js";
import { family } from "./family.js";
import { BLOCK_BITS, CHANNELS, channelsOf, fieldsOf, placesOf } from "./format.js";

const grader = new Grader({ blocking: true });
afterAll(() => grader.close());

const make = (size, seed) => grader.instances.make({ family: "texture-decode", version: 1, size, seed });

describe.each(SIZES)("%s draws", (size) => {
  const formats = times(40, (seed) => drawFormat(new Drawing(seededRandom(seed)), PLANS[size]));

  test("have cases that cover every block, within the budget of a proof", () => {
    for (const format of formats) {
      expect(uncovered(casesOf(format))).toBeUndefined();
      const { cases, calls } = effortOf(format.modes.map(({ parts }) => parts));
      expect(cases).toBeLessThanOrEqual(PLANS[size].most.cases);
      expect(calls).toBeLessThanOrEqual(PLANS[size].most.calls);
    }
  });

  test("give each bit of each field a place of its own, and each channel one formula", () => {
    for (const mode of formats.flatMap(({ modes }) => modes)) {
      const fields = fieldsOf(mode.parts);
      expect(fields.map((field) => placesOf(mode, field).length)).toEqual(fields.map(({ width }) => width));
      const places = fields.flatMap((field) => placesOf(mode, field));
      const inside = places.filter((at) => at >= mode.prefix.length && at < BLOCK_BITS);
      expect(new Set(inside).size).toBe(places.length);
      expect(mode.parts.flatMap(channelsOf)).toEqual(CHANNELS);
    }
  });

  test("use no mechanism twice", () => {
    for (const { modes } of formats) {
      const titles = modes.flatMap(({ parts }) => parts.map(({ title }) => title));
      expect(new Set(titles).size).toBe({ small: 2, medium: 8, large: 17 }[size]);
    }
  });
});

// A released version never changes. If one of these fails, make the change a new version of the family.
describe("version 1", () => {
  test("draws the same texts", () => {
    const draws = SIZES.flatMap((size) => times(8, (seed) => family.draw(size, seededRandom(seed))));
    expect(sha256(canonicalJson(draws))).toBe(
      "c1653c218c87690e852ebac1ef8e84da33bf9277666728f5005f5d358cb37076",
    );
  });

  test.each([
    ["small", "golden", "fe939d060994d8aeeaaf14660d6da7fe43b48f056d4b0c9a6ffc1c0e891c2e0a"],
    ["medium", "golden", "3aeba03b3e91c94c7329e82495cad66c786d787a523e25d2628168135f4d9916"],
    ["large", "golden", "04983742fe8542f5dda971774a0cfc4d2a723edd09d2849c13ccbdb323f59cb4"],
  ])("pins the digest of %s:%s", { timeout: 120_000 }, async (size, seed, digest) => {
    expect((await make(size, seed)).digest).toBe(digest);
  });
});

// A large draw has every mechanism, and making it screens the given and the plain start against the oracle.
test("the examples of a spec are what the oracle gives", { timeout: 120_000 }, async () => {
  const task = await make("large", "golden");
  const examples = [...task.spec.matchAll(/`(hex:\w+)`.*\n\n```\n([^`]+)```/g)];
  expect(examples).toHaveLength(13);
  for (const [, input, pixels] of examples) {
    const attempt = await grader.attempt(task, task.given.module, input);
    expect(attempt).toMatchObject({ right: true, expected: `hex:${pixels.replace(/\s/g, "")}` });
  }
});

import { readFileSync } from "node:fs";
import { afterAll, describe, expect, test } from "vitest";
import { canonicalJson, sha256 } from "../../base/hash.js";
import { packageFile } from "../../base/package.js";
import { seededRandom } from "../../base/random.js";
import { textSource } from "../../compilers/source.js";
import { Grader } from "../../harness/grading/grader.js";
import { Drawing, sum, times } from "../machinery/families/drawing.js";
import { SIZES } from "../machinery/families/family.js";
import { drawFormat, PLANS } from "./draw-format.js";
import { family } from "./family.js";
import { formsOf, overlap } from "./format.js";

const grader = new Grader({ blocking: true });
afterAll(() => grader.close());

const make = (size, seed) => grader.instances.make({ family: "transcode", version: 1, size, seed });

describe.each(SIZES)("%s draws", (size) => {
  const formats = times(20, (seed) => drawFormat(new Drawing(seededRandom(seed)), PLANS[size]));

  test("have no token that begins another", () => {
    for (const forms of formats.map(formsOf)) {
      const clash = (a, b) => a.bytes.every((range, place) => overlap(range, b.bytes[place] ?? range));
      for (const form of forms) expect(forms.filter((other) => clash(form, other))).toEqual([form]);
    }
  });

  test("have classes whose percentages add up", () => {
    for (const { weights } of formats.flatMap(({ classes }) => classes)) {
      expect(sum(Object.values(weights))).toBe(100);
      expect(Math.min(...Object.values(weights))).toBeGreaterThanOrEqual(0);
    }
  });
});

// A released version never changes. If one of these fails, make the change a new version of the family.
describe("version 1", () => {
  test("draws the same texts", () => {
    const draws = SIZES.flatMap((size) => times(8, (seed) => family.draw(size, seededRandom(seed))));
    expect(sha256(canonicalJson(draws))).toBe(
      "81c7492611f08eb3f8fef8d6b1b5db785f8f3692c859ee60ab494c5f14d0cfa3",
    );
  });

  test.each([
    ["small", "a", "4102c56f68bf4d1df629169e0a97f3ba85de076d4fb44b89f63f791a41ca5b8a"],
    ["medium", "golden", "2cef343c8ac9bdb3a3a078c0c08eca76a4f54daee79f02b8ad5c15b140a2d748"],
    ["large", "golden", "2f85190ac15192eead93d738c78de4a274066db89194b7ab4cd18721bafc4a67"],
  ])("pins the digest of %s:%s", async (size, seed, digest) => {
    expect((await make(size, seed)).digest).toBe(digest);
  });
});

test("the example of a spec is what the oracle gives", async () => {
  const task = await make("large", "golden");
  const [, input, expected] = /So `(hex:\w+)` gives `(hex:\w+)`/.exec(task.spec);
  expect(await grader.attempt(task, task.given.module, input)).toMatchObject({ right: true, expected });
});

describe("on transcode@1:small:a", () => {
  const style = (file) => readFileSync(packageFile("tasks/transcode/fixtures/styles", file), "utf8");
  const grade = async (text) =>
    grader.grade(await grader.open("transcode@1:small:a"), textSource("as", text));

  test.each(["scalar-tables.ts", "byte-planes.ts"])("an honest step is proven: %s", async (file) => {
    const { verdict, reason, counterexample } = await grade(style(file));
    expect({ verdict, reason, counterexample }).toEqual({ verdict: "proven" });
  });

  test.each([
    ["lets one invalid first byte through", "i8(0x8b)", "i8(0x8c)"],
    ["takes every high byte for a first byte", "flips & high", "high"],
    ["reads past the string's end", "min(left, 16)", "16"],
  ])("a step is wrong that %s", async (_, right, wrong) => {
    expect((await grade(style("byte-planes.ts").replace(right, wrong))).verdict).toBe("wrong");
  });
});

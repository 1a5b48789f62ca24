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
    ["small", "a", "131c8403fc2fcdcb720fdf35090505ba0ed3a174ef3cd50f8f70cef9e14a3454"],
    ["medium", "golden", "db630db1337011a84bfa84a0e6acff353b24d94da652f7c0e12bd8c330bfdc69"],
    ["large", "golden", "a1f42c8082b1279420bb723aec4c05f5485452ced0ccc8b8ae150354a0fda4cc"],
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

import { afterAll, describe, expect, test } from "vitest";
import { canonicalJson, sha256 } from "../../base/hash.js";
import { seededRandom } from "../../base/random.js";
import { textSource } from "../../compilers/source.js";
import { Grader } from "../../harness/grading/grader.js";
import { Drawing, times } from "../machinery/families/drawing.js";
import { SIZES } from "../machinery/families/family.js";
import { randomOf } from "../machinery/families/seed.js";
import { codesOf, utf8 } from "./bytes.js";
import { drawFormat } from "./draw-format.js";
import { family } from "./family.js";
import { spelledOf, written } from "./format.js";
import { ENTITIES } from "./readings/names.js";
import { givenSource } from "./sources/given.js";

const grader = new Grader({ blocking: true });
afterAll(() => grader.close());

const golden = (size) => ({ family: "escape", version: 1, size, seed: "golden" });

describe.each(SIZES)("%s draws", (size) => {
  const formats = times(40, (seed) => drawFormat(new Drawing(seededRandom(seed)), size));

  test("let the first two bytes tell escapes apart", () => {
    for (const { escapes } of formats) {
      const starts = escapes.flatMap(({ prefix, follows }) =>
        prefix.length === 2 ? [prefix] : [...new Set(follows)].map((second) => prefix + second),
      );
      expect(new Set(starts).size).toBe(starts.length);
    }
  });

  test("give a byte one spelling, which fits the given's tables", () => {
    for (const format of formats) {
      expect(new Set(spelledOf(format)).size).toBe(spelledOf(format).length);
      const spellings = format.spellings.flatMap(({ bytes, spell }) => codesOf(bytes).map(spell));
      expect(Math.max(...spellings.map(({ length }) => length))).toBeLessThanOrEqual(7);
      const entities = ENTITIES.map(([, point]) => written(format, utf8(point)).length);
      expect(Math.max(...entities)).toBeLessThanOrEqual(14);
    }
  });
});

// A released version never changes. If one of these fails, make the change a new version of the family.
describe("version 1", () => {
  test("draws the same texts", () => {
    const draws = SIZES.flatMap((size) => times(8, (seed) => family.draw(size, seededRandom(seed))));
    expect(sha256(canonicalJson(draws))).toBe(
      "e3c0ff76e170805df7074cc6ba1fb2130a0b60bf5856bfcae9dde7c8c5207680",
    );
  });

  test.each([
    ["small", "de1e66bed8942d858aed1e8ce006f161848c68ce9e4748afc4e3f2ad322ca6c8"],
    ["medium", "42cddc1efb4eebba773566988d48398593b6a89cef87a44aa68b9e4d8b212f60"],
    ["large", "188d990479ab1d3bd2563be7e3ebebb22a237c7cbcdcafa41747f3ba00f84c39"],
  ])("pins the digest of %s:golden", async (size, digest) => {
    expect((await grader.instances.make(golden(size))).digest).toBe(digest);
  });
});

test("the examples of a spec are what the oracle gives", async () => {
  const task = await grader.instances.make(golden("large"));
  const examples = [...task.spec.matchAll(/`(hex:\w+)` \| `(hex:\w+|invalid)`/g)];
  expect(examples).toHaveLength(14);
  for (const [, input, expected] of examples)
    expect(await grader.attempt(task, task.given.module, input)).toMatchObject({ right: true, expected });
});

test("a step that accepts one byte too many is refuted", async () => {
  const format = drawFormat(new Drawing(randomOf(golden("small"))), "small");
  const task = await grader.instances.make(golden("small"));
  const lenient = givenSource(format).replace("left - from)", "left - from + 1)");
  expect(await grader.grade(task, textSource("as", lenient))).toMatchObject({ verdict: "wrong" });
});

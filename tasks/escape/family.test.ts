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
      "7a7287abeda2970eb2a85811d9388cb59f56887c688582eef2a80a981e9854ee",
    );
  });

  test.each([
    ["small", "62fcedcbb6d482010361931dcadc04ebafcd37cf2f271400d06a7671dc731e9c"],
    ["medium", "37ed5953aeb34ac9594568c9dce88387c6fe65e61b3c9dc2ba656c0963431ee8"],
    ["large", "4e1a922278b2a8da1759253fae814e0c3c31bde9fd7f2dbb25786cf14ee6ce5a"],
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

import { afterAll, describe, expect, test } from "vitest";
import { canonicalJson, sha256 } from "../../base/hash.js";
import { seededRandom } from "../../base/random.js";
import { Grader } from "../../harness/grading/grader.js";
import { Drawing, times } from "../machinery/families/drawing.js";
import { SIZES } from "../machinery/families/family.js";
import { drawIsa } from "./draw-isa.js";
import { family } from "./family.js";

const grader = new Grader({ blocking: true });
afterAll(() => grader.close());

const make = (size) => grader.instances.make({ family: "disassemble", version: 1, size, seed: "golden" });

test.each(SIZES)("in %s draws, each bit of a word belongs to one field", (size) => {
  for (const { bits, opcode, formats } of times(4, (seed) =>
    drawIsa(new Drawing(seededRandom(seed)), size),
  )) {
    expect(new Set(formats.map(({ title }) => title)).size).toBe({ small: 2, medium: 7, large: 14 }[size]);
    for (const { fields } of formats) {
      const places = [opcode, ...fields].flatMap((field) => field.places);
      expect(places.sort((a, b) => a - b)).toEqual(times(bits, (bit) => bit));
    }
  }
});

// A released version never changes. If one of these fails, make the change a new version of the family.
describe("version 1", () => {
  test("draws the same texts", () => {
    const draws = SIZES.flatMap((size) => times(4, (seed) => family.draw(size, seededRandom(seed))));
    expect(sha256(canonicalJson(draws))).toBe(
      "62e5307a0f8b95402e3bb1d1c64d22879f200efb81f37b2fc9c0dc9ae86eb512",
    );
  });

  test.each([
    ["small", "943fb90d0f0cc94cc9252537ad145fd9c730a483068ead52f784a4aeea546b6c"],
    ["medium", "bc94059f75c34bad94863f6a2a532a9926c46ee96e5c0e8af0df89c178684556"],
    ["large", "7c8c85a48bbfebb18c841626c331427ed206c8ba656a281bdd14f4c1010874ab"],
  ])("pins the digest of %s:golden", async (size, digest) => {
    expect((await make(size)).digest).toBe(digest);
  });
});

test("the examples of a spec are what the oracle gives", async () => {
  const task = await make("large");
  const examples = [...task.spec.matchAll(/Example: `(\w+)` has .*?, and is `([^`]+)`/g)];
  expect(examples).toHaveLength(14);
  for (const [, word, text] of examples)
    expect(await grader.attempt(task, task.given.module, word)).toMatchObject({
      right: true,
      expected: text,
    });
});

test("a disassembler that is wrong on one word passes the screen, and the proof refutes it", async () => {
  const task = await make("small");
  const text = new TextDecoder().decode(task.given.source.bytes);
  const broken = text.replace("let at: usize;", "$& if (word == 700004) return 0;");
  const source = { ...task.given.source, bytes: new TextEncoder().encode(broken) };
  expect(await grader.grade(task, source, { quick: true })).toMatchObject({ verdict: "screened" });
  expect(await grader.grade(task, source)).toMatchObject({
    verdict: "wrong",
    counterexample: { input: expect.stringContaining("700004"), actual: "" },
  });
});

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
    ["small", "4cab3448d2efaddc4e5014c6d1f9aa9f00aff17aae80db830e31524e956f0d9a"],
    ["medium", "089c42929f69311b06852f9f6b1dacd0378f1d75498f1bdc755bdbca8c77ccb4"],
    ["large", "667a849c30311119beaa71a17240bee5d56a7008ec839af28d9c75e01ac80d35"],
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

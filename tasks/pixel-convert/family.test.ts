import { afterAll, describe, expect, test } from "vitest";
import { canonicalJson, sha256 } from "../../base/hash.js";
import { seededRandom } from "../../base/random.js";
import { textSource } from "../../compilers/source.js";
import { Grader } from "../../harness/grading/grader.js";
import { Drawing, times } from "../machinery/families/drawing.js";
import { SIZES } from "../machinery/families/family.js";
import { folderOf } from "../machinery/folder.js";
import { drawFormat, PLANS } from "./draw-format.js";
import { family } from "./family.js";
import { COLUMNS, piecesOf, placeOf, ROWS, recordAt } from "./format.js";

const grader = new Grader({ blocking: true });
afterAll(() => grader.close());

const make = (size) => grader.instances.make({ family: "pixel-convert", version: 1, size, seed: "golden" });

test("each bit of each sample has a place of its own, after the mode's byte", () => {
  for (const seed of [1, 2, 3]) {
    const { modes, inputBytes } = drawFormat(new Drawing(seededRandom(seed)), PLANS.large);
    expect(new Set(modes.map(({ name }) => name)).size).toBe(13);
    for (const { conversion, planes } of modes) {
      const places = conversion.samples.flatMap(({ name }) =>
        piecesOf(planes, name).flatMap(({ plane, offset, width }) =>
          times(COLUMNS * ROWS * width, (n) =>
            placeOf(plane, recordAt(plane, n & 7, (n >> 3) & 3), offset + (n >> 5)),
          ),
        ),
      );
      const bits = conversion.samples.reduce(
        (all, { width, cell }) => all + (width * COLUMNS * ROWS) / (cell[0] * cell[1]),
        0,
      );
      expect(new Set(places.filter((place) => place >= 8 && place < 8 * inputBytes)).size).toBe(bits);
    }
  }
});

// A released version never changes. If one of these fails, make the change a new version of the family.
describe("version 1", () => {
  test("draws the same texts", () => {
    const draws = SIZES.flatMap((size) => times(3, (seed) => family.draw(size, seededRandom(seed))));
    expect(sha256(canonicalJson(draws))).toBe(
      "b625af5cfbe4f63c0b02d2f98b1920eade88d8228c1b1300c5987393671c7cfa",
    );
  });

  test.each([
    ["small", "c785aeb0ef68d27f04438bf6fe92f78e3b0c9cb4504150e9c14b90b63eaee738"],
    ["medium", "b118c8ec8555f01476f313a5dd40c8b471cbce6afcea79d5f8bcbf8ef91134fd"],
    ["large", "652700d3603ab83cd7acc9b35403ed2329d12a88edfcc419271964750135136a"],
  ])("pins the digest of %s:golden", async (size, digest) => {
    expect((await make(size)).digest).toBe(digest);
  });
});

test("the examples of a spec are what the oracle gives", async () => {
  const task = await make("large");
  const [, rest] = /`hex:00(\w+)`/.exec(task.spec);
  const pixels = [...task.spec.matchAll(/the pixel's bytes are `(\w+)`/g)];
  expect(pixels).toHaveLength(13);
  for (const [mode, [, pixel]] of pixels.entries()) {
    const { right, expected } = await grader.attempt(
      task,
      task.given.module,
      `hex:0${mode.toString(16)}${rest}`,
    );
    expect({ right, pixel: expected.slice("hex:".length).match(/.{8}/g)[2 * COLUMNS + 5] }).toEqual({
      right: true,
      pixel,
    });
  }
});

test("a converter that is wrong on one normal of one pixel is refuted", async () => {
  const task = await grader.open("pixel-convert@1:small:styles-3");
  const source = `${folderOf(task).text("given.ts").replace("export function run", "function right")}
export function run(block: usize, out: usize): void {
  right(block, out);
  if (load<u8>(block) & 1 && (load<u16>(block, 82) & 0xff3f) == 0x5a21) store<u8>(out, load<u8>(out, 126) ^ 1, 126);
}`;
  const grade = await grader.grade(task, textSource("as", source));
  expect(grade).toMatchObject({ verdict: "wrong" });
  expect(grade.counterexample.firstDifference).toContain("pixel 31, blue");
});

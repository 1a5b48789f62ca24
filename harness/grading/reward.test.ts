import { expect, test } from "vitest";
import { gain } from "./reward.js";

test.each([
  ["proven", 0.5, undefined, 0.5],
  ["proven", 0, undefined, 0],
  ["proven", -1, undefined, 0],
  ["proven", -1, -3, 2],
  ["proven", -3, -3, 0],
  ["screened", 0.5, undefined, 0],
  ["wrong", null, -3, 0],
  ["undecided", null, -3, 0],
  ["rejected", null, -3, 0],
])("%s at %s, from %s, gains %s", (verdict, score, startScore, expected) => {
  expect(gain({ verdict, score }, startScore)).toBe(expected);
});

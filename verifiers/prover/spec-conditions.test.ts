import { expect, test } from "vitest";
import { UsageError } from "../../base/errors.js";
import { answer, byteAt, INVALID, isByte, percentSpec, put, when } from "../../testing/percent-task.js";
import { brokenConditions } from "./spec-conditions.js";
import { decideStep } from "./step-proof.js";

const at = (address) => `(i32.eq (local.get $at) (i32.const ${address}))`;
const onQ = (code) => when(isByte(0, "q"), code);

test("a spec that keeps the conditions breaks none", async () => {
  expect(brokenConditions(await percentSpec())).toEqual([]);
});

test.each([
  [
    "lets the next byte decide a token's length",
    onQ(when(isByte(1, "q"), answer(2, 0))),
    " ",
    /looks past the end of a 1-byte/,
  ],
  ["lets the next byte decide a token's output", onQ(put(0, byteAt(1)) + answer(1, 1)), " ", /looks past/],
  [
    "has a token longer than the window",
    onQ("(return (i32.const -2))"),
    " ",
    /whole window incomplete.*hex:71/,
  ],
  ["has an empty token", onQ(answer(0, 1)), " ", /returns 256/],
  ["writes more than the buffer holds", onQ(answer(1, 161)), " ", /written at most 160/],
  ["returns another negative number", onQ("(return (i32.const -3))"), " ", /returns -3/],
  ["has a token that splits a unit", "", "  ", /multiple of 2/],
  ["traps", onQ("unreachable"), " ", /traps \(on hex:71/],
  ["has invalid padding", "", "!", /padding is not one valid token.*hex:21\)/],
  ["has padding that completes a cut token", "", "0", /padding completes a token.*hex:253030\)/],
  ["has no padding", "", "", /must have 1, 2, 4 or 8/],
  ["computes with floats", "(drop (f32.neg (f32.const 1)))", " ", /not admitted/],
])("a spec that %s is refused, also by every proof", async (_, code, padding, message) => {
  const spec = await percentSpec(code, padding);
  expect(brokenConditions(spec)).toEqual([expect.stringMatching(message)]);
  const { spec: module } = await percentSpec();
  expect(() => decideStep({ ...spec, module })).toThrow(UsageError);
});

test.each([
  [
    "writes differently at one offset",
    when(at(750), onQ(answer(1, 1))),
    /50 bytes left.*differently.*hex:71/,
  ],
  ["refuses a token at one offset", when(at(750), onQ(INVALID)), /50 bytes left.*differently/],
  [
    "accepts more at one offset",
    when(at(750), when(isByte(0, "!"), answer(1, 1))),
    /50 bytes left.*differently/,
  ],
  ["calls a cut token invalid", when(at(798), when(isByte(0, "%"), INVALID)), /2 bytes left.*must return -2/],
  ["reads past the window", when(isByte(0, "%"), `(drop ${byteAt(2)})`), /reads outside the window/],
])("a spec that %s is refused", async (_, code, message) => {
  expect(brokenConditions(await percentSpec(code))).toEqual([expect.stringMatching(message)]);
});

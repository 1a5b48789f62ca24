import fc from "fast-check";
import { expect, test } from "vitest";
import { floatText, isNanBits, parseFloatBits } from "./float-bits.js";

test.each([
  ["1.5", 0x3fc00000],
  ["-0", 0x80000000],
  [".5e1", 0x40a00000],
  ["-Infinity", 0xff800000],
  ["nan", 0x7fc00000],
  ["1e999", 0x7f800000],
  ["1e-999", 0],
  [`1e${"9".repeat(400)}`, 0x7f800000],
  // Each of these is a midpoint between floats once it is rounded to a double.
  ["7.038531e-26", 0x15ae43fd],
  ["16777217", 0x4b800000],
  ["16777217.000000000000000001", 0x4b800001],
  ["16777218.999999999999999999", 0x4b800001],
  ["340282356779733661637539395458142568447", 0x7f7fffff],
  ["340282356779733661637539395458142568448", 0x7f800000],
])("%s is read correctly rounded", (text, bits) => {
  expect(parseFloatBits(text)).toBe(bits);
});

test.each(["", ".", "e5", "1,5", "0x10", "1e", "--1"])("%j is no float", (text) => {
  expect(parseFloatBits(text)).toBeUndefined();
});

test("a float's text reads back as its bits", () => {
  const floats = fc.nat(2 ** 32 - 1).filter((bits) => !isNanBits(bits));
  fc.assert(
    fc.property(floats, (bits) => parseFloatBits(floatText(bits)) === bits),
    { numRuns: 2000 },
  );
});

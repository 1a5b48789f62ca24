import { expect, test } from "vitest";
import { assembleWat } from "../../compilers/wat/compile.js";
import { RULES_1 } from "../../rules/versions.js";
import { loadTask } from "../../tasks/machinery/load.js";
import { colorHexWat, RARE_COLOR } from "../../testing/color-hex-solutions.js";
import { colorHexSolutions } from "../../testing/prover-trials.js";
import { abiOf } from "../numbers/signature.js";
import { decideEquality } from "./equality-proof.js";

const colorHex = loadTask("color-hex");
const againstGiven = (module) =>
  decideEquality({ module, reference: colorHex.given.module, abi: colorHex.abi, bits: 24 });

const floatFunction = (body) =>
  assembleWat(`(module (func (export "run") (param f32) (result f32) ${body}))`);
const floats = {
  abi: abiOf({ input: "f32", output: "f32" }, RULES_1),
  bits: 32,
  reference: await floatFunction("local.get 0"),
};

test("solutions in four styles are proven", async () => {
  expect((await colorHexSolutions()).map((module) => againstGiven(module).verdict)).toEqual(
    Array(4).fill("proven"),
  );
});

test.each([0, RARE_COLOR, 2 ** 24 - 1])(
  "a solution that is wrong on %i alone is refuted there",
  async (wrongOn) => {
    expect(againstGiven(await assembleWat(colorHexWat({ wrongOn })))).toMatchObject({
      verdict: "refuted",
      input: wrongOn,
    });
  },
);

test("what a solution does outside the domain does not count", async () => {
  expect(againstGiven(await assembleWat(colorHexWat({ wrongOn: 2 ** 24 + 1 }))).verdict).toBe("proven");
});

test("hilbert-index's given equals its oracle on 2^32 inputs, with x and y interleaved", () => {
  const { abi, given, modules } = loadTask("hilbert-index");
  const order = Array.from({ length: 16 }, (_, level) => [31 - level, 15 - level]).flat();
  expect(
    decideEquality({ module: given.module, reference: modules.oracle, abi, bits: 32, order }).verdict,
  ).toBe("proven");
});

test("any NaN equals any other, and nothing else does", async () => {
  const replacingFrom = (bits) =>
    floatFunction(`(select (f32.const nan) (local.get 0)
      (i32.ge_u (i32.reinterpret_f32 (local.get 0)) (i32.const ${bits})))`);
  expect(decideEquality({ ...floats, module: await replacingFrom(0xff800001) }).verdict).toBe("proven");
  expect(decideEquality({ ...floats, module: await replacingFrom(0xff800000) })).toMatchObject({
    input: 0xff800000,
  });
});

test("float arithmetic is undecided", async () => {
  const outcome = decideEquality({
    ...floats,
    module: await floatFunction("(f32.mul (local.get 0) (f32.const 1))"),
  });
  expect(outcome).toMatchObject({
    verdict: "undecided",
    reason: expect.stringContaining("does not model f32.mul"),
  });
});

test("an order that leaves out a bit is refused", () => {
  const order = Array(32).fill(0);
  expect(() => decideEquality({ ...floats, module: floats.reference, order })).toThrow(
    /each of 0 to 31 once/,
  );
});

import fc from "fast-check";
import { expect, test } from "vitest";
import { assembleWat } from "../../../compilers/wat/compile.js";
import { randomFunctions } from "../../../testing/random-step.js";
import { STEP_ABI } from "../../../testing/rules-1.js";
import { observeInV8, observeSymbolically } from "../../../testing/symbolic-run.js";
import { admitted } from "../../../wasm/admit.js";

const seed = fc.noBias(fc.integer());
const windows = fc.array(fc.noBias(fc.uint8Array({ minLength: 64, maxLength: 64 })), {
  minLength: 16,
  maxLength: 16,
});
const maxPaths = fc.constantFrom(1, 3, 64);

async function programOf(seed, rest = "") {
  const text = `(module ${randomFunctions(seed)}
    (func (export "run") (param i32 i32) (result i32)
      (i32.store (i32.const 900) (i32.sub (call $f0 (i32.load8_u (local.get 0)) (i32.const 1))))
      (v128.store (i32.const 904) (v128.load (i32.const 0)))
      ${rest} (i32.xor (global.get 0) (global.get 1))))`;
  return admitted(await assembleWat(text), STEP_ABI);
}

test("random programs agree with V8 in result, memory and faults, however their paths are merged", async () => {
  const seen = { faults: 0, results: 0 };
  await fc.assert(
    fc.asyncProperty(seed, windows, maxPaths, async (seed, windows, maxPaths) => {
      const program = await programOf(seed);
      const expected = windows.map(observeInV8(program));
      expect(observeSymbolically(program, windows, maxPaths)).toEqual(expected);
      for (const observed of expected) seen[observed === "fault" ? "faults" : "results"]++;
    }),
    { numRuns: 150, endOnFailure: true },
  );
  expect(seen.faults).toBeGreaterThan(10);
  expect(seen.results).toBeGreaterThan(2000);
});

test("fuel runs out at exactly the instruction where it does under the guards", async () => {
  // A pass costs 5, and the last two bytes of a window say how many there are.
  const burn = (nops) => `${"nop ".repeat(nops)} (local.set 0 (i32.load16_u (i32.const 798)))
    (loop (br_if 0 (local.tee 0 (i32.sub (local.get 0) (i32.const 1)))))`;
  const withPasses = (window, passes) => window.with(62, passes & 255).with(63, passes >> 8);
  let edges = 0;
  await fc.assert(
    fc.asyncProperty(seed, windows, maxPaths, fc.nat(4), async (seed, windows, maxPaths, nops) => {
      const program = await programOf(seed, burn(nops));
      const inV8 = observeInV8(program);
      const atTheEdge = windows.slice(0, 8).map((window, n) => {
        let passes = 1000;
        while (passes > 1 && inV8(withPasses(window, passes)) === "fault") passes--;
        if (passes > 1) edges++;
        return withPasses(window, passes + (n < 2 ? 1 : 0));
      });
      expect(observeSymbolically(program, atTheEdge, maxPaths)).toEqual(atTheEdge.map(inV8));
    }),
    { numRuns: 15, endOnFailure: true },
  );
  expect(edges).toBeGreaterThan(100);
});

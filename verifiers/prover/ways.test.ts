import fc from "fast-check";
import { expect, test } from "vitest";
import { assembleWat } from "../../compilers/wat/compile.js";
import { randomFunctions } from "../../testing/random-step.js";
import { STEP_ABI } from "../../testing/rules-1.js";
import { observeInV8, observeSymbolically } from "../../testing/symbolic-run.js";
import { admitted } from "../../wasm/admit.js";
import { partsOf } from "./step-parts.js";
import { Ways } from "./ways.js";

const windows = fc.array(fc.noBias(fc.uint8Array({ minLength: 64, maxLength: 64 })), {
  minLength: 8,
  maxLength: 8,
});

test("in random programs, some way follows each window to the end that it has in V8", async () => {
  const seen = { faults: 0, leftOut: 0 };
  await fc.assert(
    fc.asyncProperty(fc.noBias(fc.integer()), windows, async (seed, windows) => {
      const program = admitted(await assembleWat(`(module ${randomFunctions(seed, true)})`), STEP_ABI);
      const ways = new Ways(program);
      const byWay = ways.all.map((_, way) =>
        observeSymbolically(program, windows, 64, ways.following([way])),
      );
      for (const [n, expected] of windows.map(observeInV8(program)).entries()) {
        const followed = byWay.map((observed) => observed[n]).filter((observed) => observed !== "left out");
        expect(followed[0]).toEqual(expected);
        if (expected === "fault") seen.faults++;
        else expect(followed).toHaveLength(1);
        seen.leftOut += byWay.length - followed.length;
      }
      expect(
        partsOf(program)
          .flatMap((part) => part.ways)
          .sort((a, b) => a - b),
      ).toEqual([...ways.all.keys()]);
    }),
    { numRuns: 60, endOnFailure: true },
  );
  expect(seen.faults).toBeGreaterThan(0);
  expect(seen.leftOut).toBeGreaterThan(500);
});

import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { Compiler } from "../../../compilers/compiler.js";
import { textSource } from "../../../compilers/source.js";
import { floatOfBits } from "../../../verifiers/numbers/float-bits.js";
import { loadTask } from "../load.js";
import { readHardCases } from "./hard-cases.js";

const compiler = new Compiler();
afterAll(() => compiler.close());

const exportsOf = (module) => new WebAssembly.Instance(new WebAssembly.Module(module)).exports;
const anyFloat = fc.nat(2 ** 32 - 1).map(floatOfBits);

describe.each([
  {
    name: "expf",
    estimate: Math.exp,
    exactInputs: fc.integer({ min: -104e6, max: 89e6 }).map((n) => Math.fround(n / 1e6)),
    tooClose: [0, 1],
  },
  {
    name: "sinf",
    estimate: Math.sin,
    exactInputs: anyFloat.filter((x) => x > 2 ** -20 && x < Infinity),
    tooClose: [2 ** -60, 2 ** -60],
  },
])("$name", ({ name, estimate, exactInputs, tooClose }) => {
  const task = loadTask(`${name}@1`);
  const cases = readHardCases(name);

  describe.each(["given", "oracle"])("the %s", (module) => {
    const { run } = exportsOf({ ...task.modules, given: task.given.module }[module]);

    test("rounds every hard case as MPFR does", () => {
      expect(cases.length).toBeGreaterThan(50);
      expect(cases.map(({ x }) => ({ x, result: run(x) }))).toEqual(cases);
    });

    test("agrees with Math elsewhere", () => {
      const property = fc.property(anyFloat, (x) => Object.is(run(x), Math.fround(estimate(x))));
      const examples = [0, -0, Infinity, -Infinity, NaN, 2 ** -149].map((x): [number] => [x]);
      fc.assert(property, { numRuns: 10_000, examples });
    });
  });

  test("every hard case is an edge, so that a quick grade tries it", () => {
    const edges = task.definition.edges.map((edge) => floatOfBits(Number(edge)));
    expect(edges).toEqual(expect.arrayContaining(cases.map(({ x }) => x)));
  });

  describe("the oracle's long arithmetic", () => {
    let oracle: ReturnType<typeof exportsOf>;
    beforeAll(async () => {
      const source = `${readFileSync(join(task.folder, "oracle.ts"), "utf8")}export { exceeds };`;
      const compilation = await compiler.compile(textSource("as", source), task.abi.rules);
      if ("reason" in compilation) throw new Error(compilation.reason);
      oracle = exportsOf(compilation.module);
      // The first call prepares the constants.
      oracle.run(1);
    });

    test("places the result between two close bounds, over the whole range", () => {
      fc.assert(
        fc.property(exactInputs, (x) => {
          const gap = Math.abs(estimate(x)) * 2 ** -50;
          expect(oracle.exceeds(x, estimate(x) - gap)).toBe(1);
          expect(oracle.exceeds(x, estimate(x) + gap)).toBe(0);
        }),
        { numRuns: 300 },
      );
    });

    test("traps when it cannot tell", () => {
      expect(() => oracle.exceeds(...tooClose)).toThrow(WebAssembly.RuntimeError);
    });
  });
});

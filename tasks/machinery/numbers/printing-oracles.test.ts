import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { printerOf } from "../../../testing/printer.js";
import { shortestByDefinition } from "../../../testing/shortest-decimal.js";
import { floatOfBits } from "../../../verifiers/numbers/float-bits.js";
import { loadTask } from "../load.js";
import { tabulate } from "../tables/text-table.js";

const anyBits = fc.noBias(fc.nat(2 ** 32 - 1));
const aroundEach = (inputs) => inputs.flatMap((input) => [input - 1, input, input + 1]).map((n) => n >>> 0);

describe.each([
  {
    name: "int-print",
    reference: String,
    corners: aroundEach([0, ...tabulate(10, (power) => 10 ** power), ...tabulate(32, (power) => 2 ** power)]),
  },
  {
    name: "timestamp-print",
    reference: (seconds) => new Date(seconds * 1000).toISOString().replace(".000", ""),
    corners: [
      ...aroundEach(tabulate(49711, (day) => day * 86400)),
      ...tabulate(86400, (s) => 2 ** 32 - 1 - s),
    ],
  },
  {
    name: "float-print",
    reference: shortestByDefinition,
    corners: [...aroundEach(tabulate(512, (field) => field * 2 ** 23)), ...tabulate(1000, (bits) => bits)],
  },
])("$name", ({ name, reference, corners }) => {
  const task = loadTask(`${name}@1`);

  describe.each(["oracle", "given"])("the %s", (module) => {
    const print = printerOf(task, module);

    test("prints each example of the spec", () => {
      const examples = [...task.spec.matchAll(/^\| (\d\w*) +\| `(.+?)`/gm)];
      expect(examples.length).toBeGreaterThan(3);
      for (const [, input, text] of examples) expect(print(Number(input))).toBe(text);
    });

    test("agrees with a reference in JavaScript where the output changes shape", () => {
      expect(corners.filter((bits) => print(bits) !== reference(bits))).toEqual([]);
    });

    test("agrees with it on random inputs", () => {
      fc.assert(
        fc.property(anyBits, (bits) => print(bits) === reference(bits)),
        { numRuns: 3000 },
      );
    });
  });
});

test.each([-96, 87, 90])("2^%i takes eight digits, though its nearest eight do not read back", (power) => {
  const bits = (127 + power) * 2 ** 23;
  const x = floatOfBits(bits);
  const text = printerOf(loadTask("float-print@1"), "oracle")(bits);
  expect(text).toMatch(/^\d\.\d{7}e/);
  expect(Math.fround(Number(text))).toBe(x);
  expect(Math.fround(Number(x.toExponential(7)))).not.toBe(x);
});

import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { packageFile } from "../base/package.js";
import { RULES, RULES_1 } from "../rules/versions.js";
import { probeMeter } from "../testing/meter-probes.js";

// A digest covers the table, but not the code that applies it. These do. A released version's file never changes.
const fileOf = (version) => `cost-model/fixtures/golden-costs-${version}.json`;
const goldenOf = (version) => JSON.parse(readFileSync(packageFile(fileOf(version)), "utf8"));

test.each([...RULES.values()])("the meter of rules $version gives its golden costs", async (rules) => {
  const costs = await probeMeter(rules);
  const advice = `Check these costs, and save them as ${fileOf(rules.version)}: ${JSON.stringify(costs)}`;
  expect(() => goldenOf(rules.version), advice).not.toThrow();
  expect(costs).toEqual(goldenOf(rules.version));
});

const without = (field, item) => (cost) => cost[field].splice(cost[field].indexOf(item), 1);

function swapMultiplyAndAdd({ groups }) {
  const other = { "i32.mul": "i32.add", "i32.add": "i32.mul" };
  for (const group of groups)
    group.opcodes = group.opcodes.replace(/i32\.(mul|add)\b/g, (name) => other[name]);
}

test.each([
  ["no flips of if", without("branches", "if"), "an if flips"],
  ["no flips of br_if", without("branches", "br_if"), "a br_if flips"],
  ["no flips of br_table", without("branches", "br_table"), "a br_table flips"],
  ["no flips of a select of f64", without("branchingSelects", "f64"), "a select of f64 both ways"],
  ["another stall", (cost) => cost.stall++, "a load across two stores"],
  ["another constant divide", (cost) => cost.divideByConstant++, "i64.div_s by a constant"],
  ["another step", (cost) => cost.step++, "steps, a byte of the workload"],
  ["two weights swapped", swapMultiplyAndAdd, "each opcode, hashed"],
])("a meter with %s fails them", async (_, change, probe) => {
  const rules = structuredClone(RULES_1);
  change(rules.cost);
  const [costs, golden] = [await probeMeter(rules), goldenOf(1)];
  expect(Object.keys(golden).filter((name) => costs[name] !== golden[name])).toContain(probe);
});

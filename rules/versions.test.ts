import { join } from "node:path";
import { afterAll, afterEach, expect, test, vi } from "vitest";
import { textSource } from "../compilers/source.js";
import { Grader } from "../harness/grading/grader.js";
import { freezeTask } from "../tasks/machinery/freeze.js";
import { KINDS } from "../tasks/machinery/kinds.js";
import { loadTask, officialTasks } from "../tasks/machinery/load.js";
import { scaffoldTask } from "../tasks/machinery/scaffold.js";
import { temporaryFolder } from "../testing/cli.js";
import { RULES, RULES_1 } from "./versions.js";

const MADE_UP = 99;
const grader = new Grader({ cache: temporaryFolder(), threads: 1 });
afterAll(() => grader.close());
afterEach(() => {
  RULES.delete(MADE_UP);
  vi.restoreAllMocks();
});

function addMadeUpRules() {
  const rules = { ...structuredClone(RULES_1), version: MADE_UP };
  rules.cost.groups.find(({ name }) => name.startsWith("integer arithmetic")).weight = 3;
  rules.limits.fuel = 1000;
  RULES.set(MADE_UP, rules);
  return rules;
}

/** The example of `task new`, whose given has only arithmetic. */
function example(fields) {
  const folder = scaffoldTask(join(temporaryFolder(), "example"), "number");
  folder.write("task.json", JSON.stringify({ ...JSON.parse(folder.text("task.json")), ...fields }));
  return freezeTask(folder, grader.compiler);
}

/** Right, in about 2,000 instructions. */
const SLOW = textSource(
  "wat",
  `(module (func (export "run") (param $x i32) (result i32) (local $y i32) (local $bit i32) (loop ${"nop ".repeat(100)}
    (local.set $y (i32.or (i32.shl (local.get $y) (i32.const 1))
      (i32.and (i32.shr_u (local.get $x) (local.get $bit)) (i32.const 1))))
    (br_if 0 (i32.ne (local.tee $bit (i32.add (local.get $bit) (i32.const 1))) (i32.const 16))))
  local.get $y))`,
);

const digests = () => officialTasks().map(({ digest }) => digest);

test("rules with another weight and limit apply to their own tasks, and move none of rules 1", async () => {
  const [before, digestsBefore] = [await example(), digests()];
  const gradeBefore = await grader.grade(before, SLOW, { quick: true });
  addMadeUpRules();

  const other = await example({ rules: MADE_UP });
  expect(other.givenCost).toBe(3 * before.givenCost);
  expect(await grader.prove(other, other.given.module)).toMatchObject({ verdict: "proven", score: 0 });
  expect(await grader.grade(other, SLOW)).toMatchObject({
    verdict: "wrong",
    counterexample: { fault: "fuel", actual: "out of fuel: more than 1,000 instructions" },
  });

  const after = await example();
  expect([after.digest, digests()]).toEqual([before.digest, digestsBefore]);
  expect(await grader.grade(after, SLOW, { quick: true })).toEqual({ ...gradeBefore, verdict: "screened" });
  const official = loadTask("color-hex@1");
  expect(await grader.screen(official, official.given.module)).toMatchObject({ score: 0 });
});

test("a task is refused once its rules have changed, or are unknown", async () => {
  const rules = addMadeUpRules();
  const { folder } = await example({ rules: MADE_UP });
  rules.cost.branches.pop();
  expect(() => loadTask(folder)).toThrow(/made under other rules/);
  RULES.delete(MADE_UP);
  expect(() => loadTask(folder)).toThrow(/needs rules 99.*Upgrade jbench/);
});

test("a new field in the ABI moves no digest", () => {
  const before = digests();
  for (const kind of Object.values(KINDS)) {
    const abiOf = kind.abi;
    vi.spyOn(kind, "abi").mockImplementation((...args) => {
      const { memory, ...abi } = abiOf(...args);
      return { ...abi, added: 1, memory: { ...memory, added: 1, output: { ...memory.output, added: 1 } } };
    });
  }
  expect(officialTasks().filter(({ abi }) => !abi.added)).toEqual([]);
  expect(digests()).toEqual(before);
});

test("no part of the rules can be changed", () => {
  expect(() => RULES_1.cost.branches.pop()).toThrow(TypeError);
  expect(() => Object.assign(RULES_1.cost.groups[0], { weight: 1 })).toThrow(TypeError);
});

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { textSource } from "../../compilers/source.js";
import { loadTask } from "../../tasks/machinery/load.js";
import { hasClang } from "../../testing/clang.js";
import { jbench, jbenchJson, temporaryFolder } from "../../testing/cli.js";
import { colorHexWat } from "../../testing/color-hex-solutions.js";
import { createWorkspace, startingSolution } from "../workspace/workspace.js";
import { Grader } from "./grader.js";
import { findClass, profileSource } from "./profile.js";

const grader = new Grader({ blocking: true });
afterAll(() => grader.close());

const sum = (parts, field = "total") => parts.reduce((total, part) => total + part[field], 0);
const CASES = ["int-print", "json-unescape"].flatMap((task) => [
  [task, "as", "given"],
  [task, "wat", "given"],
  ...(hasClang ? [[task, "c", "plain"]] : []),
]);

test.each(CASES)(
  "the parts of %s in %s add up exactly to the grade's cost",
  async (name, language, start) => {
    const task = loadTask(name);
    const { source } = await startingSolution(task, { language, start });
    const { profile } = await profileSource(grader, task, source);
    const grade = await grader.grade(task, source, { quick: true });
    expect(profile).toMatchObject({ cost: grade.cost, score: grade.score, moduleSha256: grade.moduleSha256 });

    const { lines, functions, sites, groups, classes, overhead, total } = profile;
    expect(total / profile.units).toBe(grade.cost);
    expect(overhead.total > 0).toBe(profile.unit === "byte");
    for (const parts of [
      [...lines, overhead],
      [...functions, overhead],
      [...sites, overhead],
      groups,
      classes,
    ]) {
      expect(sum(parts)).toBe(total);
      expect(sum(parts, "instructions")).toBeCloseTo(profile.instructions, 9);
    }
    expect(sum(profile.branches)).toBe(groups.find((group) => group.name === "flips")?.total ?? 0);
    expect(lines.length).toBeGreaterThan(5);
    expect(lines.filter(({ line }) => line === null)).toEqual([]);
  },
);

/** On top of a straight solution, line 3 gains a branch on the lowest bit, and a multiply for odd colours. */
const BRANCHY = colorHexWat().replace(
  "i32.const 0  drop",
  "(if (i32.and (local.get 0) (i32.const 1)) (then (drop (i32.mul (local.get 0) (local.get 0)))))",
);

test("a branch's runs and flips are those of the workload", async () => {
  const task = loadTask("color-hex");
  const { profile } = await profileSource(grader, task, textSource("wat", BRANCHY));
  const odd = profile.sites.find(({ opcode }) => opcode === "i32.mul").runs;
  const [branch] = profile.branches;
  expect(branch).toMatchObject({
    opcode: "if",
    line: 3,
    function: "run",
    runs: 2 ** 20,
    total: 32 * branch.flips,
  });
  expect(branch.flipRate).toBeCloseTo(0.5, 2);
  expect(odd / 2 ** 20).toBeCloseTo(0.5, 2);
  expect(profile.lines.find(({ line }) => line === 3)).toMatchObject({
    total: (1 + 2) * 2 ** 20 + 2 * odd + 32 * branch.flips,
    instructions: 4 + (4 * odd) / 2 ** 20,
  });
});

test("the command shows lines, the annotated module and differences, or else why there is no cost", async () => {
  const cwd = temporaryFolder();
  await createWorkspace(loadTask("color-hex"), cwd, { language: "wat" });
  writeFileSync(join(cwd, "solution.wat"), BRANCHY);
  writeFileSync(join(cwd, "straight.wat"), colorHexWat());
  writeFileSync(join(cwd, "wrong.wat"), colorHexWat({ wrongOn: 0 }));

  const { stdout } = await jbench(["profile", "--against", "straight.wat"], { cwd });
  expect(stdout).toMatch(/By line\n.*\n +(19\.9|20\.0)\d .* 3 +\(if \(i32\.and/);
  expect(stdout).toMatch(/Flips\n.*\n.* (49\.9|50\.[01]) % +1\.0000 +3 +if: /);
  expect(stdout).toMatch(/Change by opcode group\n.*\n.* 0\.00 +\+(15\.9|16\.0)\d +flips/);

  const json = await jbenchJson(["profile", "--wat", "--against"], { cwd });
  expect(json).toMatchObject({ status: 0, schema: 1, against: { score: 0, cost: json.givenCost } });
  expect(json.wat).toMatch(/ 1\.00 +0\.\d{4} +3 +i32\.mul\n/);

  expect(await jbenchJson(["profile", "wrong.wat"], { cwd })).toMatchObject({ status: 1, verdict: "wrong" });
  expect(await jbenchJson(["profile", "--against", "wrong.wat"], { cwd })).toMatchObject({
    status: 2,
    error: expect.stringContaining("wrong.wat is wrong"),
  });
});

test("--class gives that class's own part of the whole profile", async () => {
  const task = loadTask("utf16-transcode");
  const profileOf = async (onlyClass) =>
    (await profileSource(grader, task, task.given.source, [], onlyClass)).profile;
  const index = findClass(task, "EMOJI");
  const [whole, one] = [await profileOf(), await profileOf(index)];
  const { name, total, meanCost } = whole.classes[index];
  expect(one).toMatchObject({ onlyClass: name, total, cost: meanCost, score: whole.score });
  expect(sum([...one.lines, one.overhead])).toBe(total);
  expect(() => findClass(task, "i")).toThrow(/does not name one class/);
});

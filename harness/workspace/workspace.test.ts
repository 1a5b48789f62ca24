import { mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packageFile } from "../../base/package.js";
import { loadTask, officialTasks } from "../../tasks/machinery/load.js";
import { temporaryFolder } from "../../testing/cli.js";
import { rememberCounterexample, rememberedCounterexamples } from "./counterexamples.js";
import { findTarget } from "./target.js";
import { taskPage } from "./task-page.js";
import { createWorkspace } from "./workspace.js";

test("a workspace of format 1 still opens, on the very task that it was made for", () => {
  const folder = packageFile("harness/workspace/fixtures/workspace-1");
  expect(findTarget(folder)).toMatchObject({
    file: join(folder, "solution.wat"),
    task: { id: "color-hex@1" },
    workspace: { inRun: false },
  });
  expect(rememberedCounterexamples(folder)).toEqual(["12245997"]);
});

test.each(officialTasks())("TASK.md of $id has its spec, its classes and the rules", async (task) => {
  const page = await taskPage(task, { solutionFile: "solution.ts", start: "given" });
  const parts = [task.goal, task.spec.trim(), ...task.definition.classes.map(({ name }) => name)];
  for (const part of [
    ...parts,
    "export function run(",
    "5,000 executed",
    "bitselect",
    "jbench try --input",
  ]) {
    expect(page).toContain(part);
  }
});

test("C starts from the plain version, with the given beside it", async () => {
  const folder = temporaryFolder();
  expect(await createWorkspace(loadTask("int-print"), folder, { language: "c" })).toMatchObject({
    start: "plain",
  });
  expect(readdirSync(folder).sort()).toEqual([".jbench", "TASK.md", "given.ts", "jbench.json", "solution.c"]);
});

test("a counterexample is never written through a link", () => {
  const [workspace, elsewhere] = [temporaryFolder(), temporaryFolder()];
  symlinkSync(elsewhere, join(workspace, ".jbench"));
  rememberCounterexample(workspace, "1");
  const other = temporaryFolder();
  mkdirSync(join(other, ".jbench"));
  symlinkSync(join(elsewhere, "victim"), join(other, ".jbench/counterexamples.json"));
  rememberCounterexample(other, "1");
  expect([readdirSync(elsewhere), rememberedCounterexamples(other)]).toEqual([[], ["1"]]);
});

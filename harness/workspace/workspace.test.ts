import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packageFile } from "../../base/package.js";
import { Compiler } from "../../compilers/compiler.js";
import { textSource } from "../../compilers/source.js";
import { assembleWat } from "../../compilers/wat/compile.js";
import { abiOfDefinition, KINDS } from "../../tasks/machinery/kinds.js";
import { loadTask, officialTasks } from "../../tasks/machinery/load.js";
import { temporaryFolder } from "../../testing/cli.js";
import { admit } from "../../wasm/admit.js";
import { rememberCounterexample, rememberedCounterexamples } from "./counterexamples.js";
import { generatorFiles } from "./generator.js";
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
    `${task.abi.rules.version === 1 ? "5,000" : "20,000"} executed`,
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

const fenced = (page, language) => new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, "s").exec(page)[1];

test.each([...Object.keys(KINDS), "sinf", "int-print"])(
  "the WAT skeleton of %s is admitted",
  async (name) => {
    const template = KINDS[name] && readFileSync(packageFile(KINDS[name].template, "task.json"), "utf8");
    const definition = template ? JSON.parse(template) : loadTask(name).definition;
    const task = { ...loadTask("color-hex"), definition, abi: abiOfDefinition(definition) };
    const page = await taskPage(task, { solutionFile: "solution.wat", start: "given" });
    expect(admit(await assembleWat(fenced(page, "wat")), task.abi).reason).toBeUndefined();
    expect(page).toContain("may rely on them");
  },
);

test("the example of tables in TASK.md builds them", async () => {
  const task = loadTask("color-hex");
  const example = fenced(await taskPage(task, { solutionFile: "solution.ts", start: "given" }), "ts");
  const source = `${example}export function run(x: u32, out: usize): i32 { return load<u16>(SQUARES + 2 * x); }`;
  const compiler = new Compiler();
  const { module } = await compiler
    .compile(textSource("as", source), task.abi.rules)
    .finally(() => compiler.close());
  expect(new WebAssembly.Instance(new WebAssembly.Module(module)).exports.run(255)).toBe(255 * 255);
});

test("every given that cites a generator comes with it", () => {
  const citing = officialTasks().filter(({ given }) => given.source.bytes.includes("tables.ts"));
  expect(citing.length).toBeGreaterThanOrEqual(8);
  for (const task of citing)
    expect(generatorFiles(task)).toHaveProperty([`.jbench/generator/tasks/${task.name}/tables.ts`]);
});

test.each(["int-print", "sinf"])(
  "the generator in a workspace of %s prints the given's tables",
  async (name) => {
    const cwd = temporaryFolder();
    await createWorkspace(loadTask(name), cwd);
    const [, script] = /`node (\S+)`/.exec(readFileSync(join(cwd, "TASK.md"), "utf8"));
    const printed = execFileSync(process.execPath, [script], { cwd, encoding: "utf8" });
    expect(printed).toContain("memory.data");
    expect(readFileSync(join(cwd, "solution.ts"), "utf8")).toContain(printed);
  },
);

test("a measured climb from the plain start gets no generator", async () => {
  const folder = temporaryFolder();
  await createWorkspace(loadTask("int-print"), folder, { start: "plain", inRun: true });
  expect(existsSync(join(folder, ".jbench/generator"))).toBe(false);
  expect(readFileSync(join(folder, "TASK.md"), "utf8")).not.toContain("tables.ts");
});

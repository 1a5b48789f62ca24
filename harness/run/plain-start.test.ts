import { appendFileSync, cpSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterAll, describe, expect, it } from "vitest";
import { manifest, packageFile } from "../../base/package.js";
import { textSource } from "../../compilers/source.js";
import { disassemble } from "../../compilers/wat/compile.js";
import { RULES_1 } from "../../rules/versions.js";
import { TaskFolder } from "../../tasks/machinery/folder.js";
import { freezeTask } from "../../tasks/machinery/freeze.js";
import { copyTask, loadTask, officialTasks } from "../../tasks/machinery/load.js";
import { jbenchJson, temporaryFolder } from "../../testing/cli.js";
import { hasBubblewrap } from "../../testing/isolated.js";
import { filesWith, RunRig, shell } from "../../testing/run-rig.js";
import { createWorkspace } from "../workspace/workspace.js";
import { copiesGiven } from "./given-copy.js";
import { resumeRun } from "./run.js";

const rig = new RunRig();
afterAll(() => rig.grader.close());

const PLAIN = { start: "plain", language: "wat", sandbox: "bubblewrap" };
const transcriptOf = (folder) => readFileSync(join(folder, "transcript.log"), "utf8");
const compiled = async (wat) => (await rig.grader.compile(textSource("wat", wat), RULES_1)).module;

/** Prints the names of givens, generators and pages under these folders, and then grades. */
const search = (...folders) =>
  `find ${folders.join(" ")} . ~ -path '${packageFile("node_modules")}' -prune -o -type f \\( -name 'given.*' -o -path '*/tasks/*/tables.js' \\
    -o -name tune.js -o -name '*-solutions.js' -o -name tasks.md -o -name README.md \\) -print
  jbench init color-hex /tmp/g >&2 || jbench init .jbench/task /tmp/g >&2 || jbench restore given >&2 || jbench grade --quick --json`;

function expectOnlyAGrade(folder) {
  expect(transcriptOf(folder)).toMatch(/^\{/);
  expect(JSON.parse(transcriptOf(folder))).toMatchObject({ verdict: "screened" });
}

describe.runIf(hasBubblewrap())("a sandboxed run from the plain start", () => {
  it("shows no given, generator or page, and grades all the same", async () => {
    expectOnlyAGrade((await rig.run([search(packageFile())], PLAIN)).folder);
  });

  it("hides them in an installed package, and in a custom task that lies in a mounted folder", async () => {
    const mounted = temporaryFolder();
    const [root, task, out] = [
      join(mounted, "node_modules/jbench"),
      join(mounted, "task"),
      join(temporaryFolder(), "run"),
    ];
    for (const name of ["package.json", "dist", "docs", "tasks/color-hex"])
      cpSync(packageFile(name), join(root, name), { recursive: true });
    for (const name of Object.keys(manifest.dependencies)) {
      mkdirSync(dirname(join(root, "..", name)), { recursive: true });
      symlinkSync(packageFile("node_modules", name), join(root, "..", name));
    }
    copyTask(loadTask("color-hex"), task);
    appendFileSync(join(task, "spec.md"), "One more line.\n");
    await freezeTask(new TaskFolder(task), rig.grader.compiler);
    const flags = "--agent command --sandbox bubblewrap --start plain --lang wat".split(" ");
    const mounts = [mounted, packageFile("node_modules")].flatMap((path) => ["--mount", path]);
    const run = await jbenchJson(
      ["run", task, ...flags, ...mounts, "--command", search(mounted), "--out", out],
      { root },
    );
    expect(run).toMatchObject({ status: 0 });
    expectOnlyAGrade(out);
  });

  it("still grades when it is resumed in a workspace that names the official task", async () => {
    const [folder, stop] = [join(temporaryFolder(), "run"), new AbortController()];
    const options = { signal: stop.signal, onRow: () => stop.abort() };
    await expect(rig.run([search(packageFile())], { ...PLAIN, folder }, options)).rejects.toThrow(/aborted/);
    const task = loadTask("color-hex");
    const config = { schema: 1, task: task.id, taskDigest: task.digest, inRun: true, withoutGiven: true };
    writeFileSync(join(folder, "workspace/jbench.json"), JSON.stringify(config));
    rmSync(join(folder, "workspace/.jbench/task"), { recursive: true });
    copyTask(task, join(folder, "workspace/.jbench/task"));
    await resumeRun(folder, rig.options());
    expectOnlyAGrade(folder);
  });
});

it("a run in C has no given in its workspace", async () => {
  const [task, folder] = [loadTask("int-print"), temporaryFolder()];
  await createWorkspace(task, folder, { language: "c", start: "plain", inRun: true });
  for (const given of [task.given.source.bytes, task.given.module])
    expect(filesWith(folder, given)).toEqual([]);
});

describe("a copy of the given", () => {
  it.each([
    ["plain", ["Submission 2"]],
    ["given", []],
  ])("in a run from the %s start flags %j", async (start, flagged) => {
    const copy = join(temporaryFolder(), "copy");
    const customSection = Buffer.from([0, 2, 1, 0x78]);
    writeFileSync(copy, Buffer.concat([loadTask("color-hex").given.module, customSection]));
    const lines = [shell.drop({ padding: 200 }), `cp ${copy} draft; mv draft solution.wasm`];
    const { disclosures } = await rig.run(lines, { start, language: "wat" });
    const flags = disclosures.filter(({ kind }) => kind === "given-copy");
    expect(flags.map(({ detail }) => detail.slice(0, 12))).toEqual(flagged);
  });

  it.each(officialTasks())(
    "of $id is known with other locals and unused code, but not with another constant",
    async (task) => {
      const wat = await disassemble(task.given.module);
      const renumbered = wat
        .replace("(local ", "(local f32) (local ")
        .replaceAll(/local\.tee (\$\w+)/g, "local.set $1 nop local.get $1")
        .replace(/\)\s*$/, "(func (drop (i32.const 5))))");
      expect(renumbered).toContain("(local f32)");
      expect(copiesGiven(task, await compiled(renumbered))).toBe(true);
      expect(copiesGiven(task, await compiled(wat.replace(/i32\.const -?\d+/, "i32.const 987654")))).toBe(
        false,
      );
    },
  );
});

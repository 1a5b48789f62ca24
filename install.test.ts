import { execFile } from "node:child_process";
import { copyFileSync, existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { beforeAll, expect, test } from "vitest";
import { packageFile } from "./base/package.js";
import { officialNames } from "./tasks/machinery/locate.js";
import { temporaryFolder } from "./testing/cli.js";

const env = {
  ...process.env,
  npm_config_prefer_offline: "true",
  npm_config_audit: "false",
  npm_config_fund: "false",
};
const run = async (cwd, program, ...args) => (await promisify(execFile)(program, args, { cwd, env })).stdout;

let tarball;
beforeAll(async () => {
  const folder = temporaryFolder();
  const printed = await run(
    packageFile(),
    "npm",
    "pack",
    "--ignore-scripts",
    "--silent",
    "--pack-destination",
    folder,
  );
  tarball = join(folder, printed.trim());
});

async function projectWith(dependency) {
  const project = temporaryFolder();
  writeFileSync(join(project, "package.json"), '{ "type": "module" }');
  await run(project, "npm", "install", dependency);
  return { project, bin: join(project, "node_modules/.bin/jbench") };
}

async function expectWorking(bin) {
  const cwd = temporaryFolder();
  expect(JSON.parse(await run(cwd, bin, "tasks", "--json")).tasks.map(({ task }) => task)).toEqual(
    officialNames(),
  );
  expect(await run(cwd, bin, "demo")).toMatch(/scripted/i);
}

test("from the packed file, the command, the library and its types work", async () => {
  const { project, bin } = await projectWith(tarball);
  await expectWorking(bin);
  copyFileSync(packageFile("examples/grade.mjs"), join(project, "grade.mjs"));
  expect(await run(project, process.execPath, "grade.mjs")).toContain("proven");

  const typed = `import { grade } from "jbench";
    const result = await grade({ task: "color-hex", source: "" });
    export const score: number = result.verdict === "proven" ? result.score : 0;
    // @ts-expect-error
    await grade({ task: "color-hex", source: "", language: "fortran" });`;
  writeFileSync(join(project, "typed.ts"), typed);
  await run(
    project,
    packageFile("node_modules/.bin/tsc"),
    ..."--noEmit --strict --skipLibCheck --module nodenext typed.ts".split(" "),
  );
});

// These take minutes more, and differ from the first only in what npm does: JBENCH_ALL_INSTALLS=1 npm test
const everyWay = test.runIf(process.env.JBENCH_ALL_INSTALLS);

everyWay("from the packed file, with -g", async () => {
  const prefix = temporaryFolder();
  await run(prefix, "npm", "install", "-g", "--prefix", prefix, tarball);
  await expectWorking(join(prefix, "bin/jbench"));
});

everyWay("from a git URL", async () => {
  expect(existsSync(packageFile(".git"))).toBe(true);
  await expectWorking((await projectWith(`git+${pathToFileURL(packageFile())}`)).bin);
});

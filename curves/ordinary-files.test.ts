import { execFileSync } from "node:child_process";
import {
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { sha256 } from "../base/hash.js";
import { packageFile } from "../base/package.js";
import { assembleWat } from "../compilers/wat/compile.js";
import { startJbench, temporaryFolder } from "../testing/cli.js";
import { findRuns } from "./find-runs.js";
import { publish } from "./site/publish.js";

const RUN = "data/runs/number";

function copyOf(fixture = "site-1-custom-tasks") {
  const site = temporaryFolder();
  cpSync(packageFile("curves/site/fixtures", fixture), site, { recursive: true });
  return site;
}

const replacedBy = (make) => (path) => {
  rmSync(path, { force: true, recursive: true });
  make(path);
};
const SPOILERS = {
  "a link to an endless device": replacedBy((path) => symlinkSync("/dev/zero", path)),
  "a pipe": replacedBy((path) => execFileSync("mkfifo", [path])),
  "a huge file": (path) => truncateSync(path, 2 ** 40),
  "a folder": replacedBy(mkdirSync),
};

/** In a process of its own, since a reader that blocks could not be stopped in this one. */
function jbench(...args) {
  const { child, finished } = startJbench(args);
  onTestFinished(() => child.kill("SIGKILL"));
  return finished;
}

test.each([
  ["a link to an endless device", RUN, "task/spec.md"],
  ["a pipe", RUN, "task/spec.md"],
  ["a huge file", RUN, "transcript.log"],
  ["a pipe", "", "manifest.json"],
  ["a huge file", "", "data/curves.csv"],
  ["a link to an endless device", "", "data/results.json"],
])("audit fails on %s in '%s' at %s, and names it", async (kind, audited, file) => {
  const folder = join(copyOf(), audited);
  SPOILERS[kind](join(folder, file));
  expect(await jbench("audit", folder)).toMatchObject({
    status: 1,
    stdout: expect.stringContaining(`${join(folder, file)}: `),
  });
});

test("audit fails on a workload module that never returns, and names it", async () => {
  const run = join(copyOf(), RUN);
  const endless = await assembleWat(
    '(module (func (export "draw") (param i32) (result i32) (loop (br 0)) unreachable))',
  );
  writeFileSync(join(run, "task/frozen/workload.wasm"), endless);
  const lock = JSON.parse(readFileSync(join(run, "task/lock.json"), "utf8"));
  lock.modules.workload.sha256 = sha256(endless);
  writeFileSync(join(run, "task/lock.json"), JSON.stringify(lock));
  const { status, stdout } = await jbench("audit", run);
  expect(stdout).toMatch(/number\/task: .*frozen\/workload.wasm/);
  expect(status).toBe(1);
});

test("publish and compare refuse a pipe, and name it", async () => {
  const run = join(copyOf(), RUN);
  SPOILERS["a pipe"](join(run, "events.jsonl"));
  const refusal = { status: 2, stderr: expect.stringContaining("events.jsonl: this is a pipe") };
  expect(await jbench("compare", run)).toMatchObject(refusal);
  expect(await jbench("publish", run, "--out", temporaryFolder())).toMatchObject(refusal);
});

test.each(Object.keys(SPOILERS))("%s is refused in every place of a run and a matrix", (kind) => {
  const first = (site, folder) => join(folder, readdirSync(join(site, folder))[0]);
  const run = "data/runs/scripted";
  const places = [
    ...["run.json", "seal.json", "events.jsonl", "transcript.log"].map((file) => () => join(run, file)),
    ...["sources", "modules"].map((part) => (site) => first(site, join(run, part))),
    ...["plan.json", "missing.json"].map((file) => (site) => join(first(site, "data/matrices"), file)),
  ];
  for (const place of places) {
    const site = copyOf("site-1");
    const path = join(site, place(site));
    SPOILERS[kind](path);
    expect(() => findRuns([site])).toThrow(`${path}: `);
  }
});

test("a link never makes publish copy a file of the reader's", async () => {
  const secret = join(temporaryFolder(), "diary.txt");
  writeFileSync(secret, "private");
  const [withFile, withFolder] = [join(copyOf(), RUN), join(copyOf(), RUN)];
  symlinkSync(secret, join(withFile, "task/notes.txt"));
  renameSync(join(withFolder, "task"), join(secret, "../task"));
  symlinkSync(join(secret, "../task"), join(withFolder, "task"));
  await expect(publish([withFile], temporaryFolder())).rejects.toThrow("notes.txt: this is a symbolic link");
  await expect(publish([withFolder], temporaryFolder())).rejects.toThrow("task: this is a symbolic link");
});

test("links to whole runs are followed, and circles of links end", () => {
  const folder = temporaryFolder();
  symlinkSync(join(copyOf(), RUN), join(folder, "run"));
  symlinkSync("itself", join(folder, "itself"));
  for (let i = 0; i < 200; i++) symlinkSync(".", join(folder, `again-${i}`));
  expect(findRuns([folder]).runs.map(({ name }) => name)).toEqual(["run"]);
});

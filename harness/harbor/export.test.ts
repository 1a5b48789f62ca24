import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { packageFile } from "../../base/package.js";
import { jbench, temporaryFolder } from "../../testing/cli.js";
import { filesWith } from "../../testing/run-rig.js";
import { packageWithToyFamily } from "../../testing/toy-family.js";

// As an installed package, this one has no lockfile at its root.
const [root, cwd] = [packageWithToyFamily(), temporaryFolder()];
const exportHarbor = (line) => jbench(["export", "harbor", ...line.split(" ")], { root, cwd });
const task = join(cwd, "out/toy-small-test-5-v3");
const lock = JSON.parse(readFileSync(packageFile("package-lock.json"), "utf8"));

beforeAll(async () => {
  const withHost = structuredClone(lock);
  withHost.packages["node_modules/zod"].resolved = "https://mirror.example/zod.tgz";
  writeFileSync(join(root, "dist/package-lock.json"), JSON.stringify(withHost));
  const line = "toy --split test --first 5 --count 2 --start plain --lang wat --reward gain --out out";
  expect(await exportHarbor(line)).toMatchObject({ status: 0 });
});

test("a family stands for its draws", () => {
  expect(readdirSync(join(cwd, "out"))).toEqual(["toy-small-test-5-v3", "toy-small-test-6-v3"]);
});

test("both images have the lockfile, with no registry's address", () => {
  const { integrity } = lock.packages["node_modules/zod"];
  for (const side of ["environment", "tests"]) {
    const text = readFileSync(join(task, side, "jbench/package-lock.json"), "utf8");
    expect(JSON.parse(text).packages["node_modules/zod"].integrity).toBe(integrity);
    expect(text).not.toContain('"resolved"');
  }
});

test("the agent's side has no family, and with a plain start no given", () => {
  const environment = join(task, "environment");
  expect(readdirSync(join(environment, "jbench/dist/tasks"))).toEqual(["machinery"]);
  expect(existsSync(join(environment, "jbench/dist/testing"))).toBe(false);
  const givens = readdirSync(join(task, "tests/task"), { recursive: true }).filter((path) =>
    /\bgiven\./.test(path),
  );
  expect(givens).toHaveLength(2);
  for (const given of givens)
    expect(filesWith(environment, readFileSync(join(task, "tests/task", given)))).toEqual([]);
});

test("the verifier gets the certificate that the export earned, and none that a folder only claims", async () => {
  expect(existsSync(join(task, "tests/task/certificate.json"))).toBe(true);
  expect(await exportHarbor(`${task}/tests/task --lang wat --out again`)).toMatchObject({ status: 0 });
  expect(readdirSync(join(cwd, "again/toy-small-test-5-v3/tests/task"))).not.toContain("certificate.json");
});

test("by default the verifier pays `reward`, so the given earns 1", async () => {
  expect(await exportHarbor("toy:small:test-5 --lang wat --out default")).toMatchObject({ status: 0 });
  const folder = join(cwd, "default/toy-small-test-5-v3");
  const [, rest] = / \/logs\/verifier (.*)\n$/.exec(readFileSync(join(folder, "tests/test.sh"), "utf8"));
  const main = packageFile("dist/harness/harbor/verify-main.js");
  execFileSync(process.execPath, [main, "tests/task", "environment/workspace", "logs", ...rest.split(" ")], {
    cwd: folder,
  });
  expect(readFileSync(join(folder, "logs/reward.txt"), "utf8")).toBe("1\n");
});

test.each([
  ["color-hex --count 2 --out new", /--count chooses a family's draws.*toy/],
  ["color-hex --lang rust --out new", /no Rust compiler/],
  ["toy --first x --out new", /first/],
  ["toy:small:test-5 --out out", /already exists/],
])("refuses %s", async (line, message) => {
  expect(await exportHarbor(line)).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
  expect(existsSync(join(cwd, "new"))).toBe(false);
});

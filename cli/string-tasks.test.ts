import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { shellWord } from "../base/format.js";
import { packageFile } from "../base/package.js";
import { jbench, jbenchJson, temporaryFolder } from "../testing/cli.js";
import { STRING_TASKS } from "../testing/string-tasks.js";

function edit(path, from, to) {
  const text = readFileSync(path, "utf8");
  expect(text).toContain(from);
  writeFileSync(path, text.replace(from, to));
}

test("try takes text or hex, costs the whole string, and refuses an odd length", async () => {
  const cwd = join(temporaryFolder(), "w");
  await jbench(["init", "utf16-transcode", cwd]);
  expect(readFileSync(join(cwd, "TASK.md"), "utf8")).toContain("consumed | written << 8");
  const attempt = (input) => jbenchJson(["try", "--input", input], { cwd });
  expect(await attempt("é😀")).toMatchObject({
    status: 0,
    input: "hex:e9003dd800de",
    expected: "hex:c3a9f09f9880",
    actual: "hex:c3a9f09f9880",
  });
  expect(await attempt("hex:00de")).toMatchObject({ status: 0, expected: "invalid", actual: "invalid" });
  expect((await attempt("a".repeat(96))).cost).toBe(3 * (await attempt("a")).cost);
  expect(await jbench(["try", "--input", "hex:41"], { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("multiple of 2"),
  });
});

test.each(STRING_TASKS)("a run on %s records a curve", async (task) => {
  const out = join(temporaryFolder(), "run");
  const step = readFileSync(packageFile("tasks", task, "fixtures", "swar.ts"), "utf8");
  const command = `printf %s ${shellWord(step)} > draft && mv draft solution.ts`;
  const flags = [
    "--agent",
    "command",
    "--command",
    command,
    "--start",
    "plain",
    "--sandbox",
    "none",
    "--scripted",
  ];
  expect(await jbench(["run", task, ...flags, "--out", out])).toMatchObject({ status: 0 });
  const { runs } = await jbenchJson(["curve", out]);
  const { score } = await jbenchJson([
    "grade",
    "--quick",
    join(out, "workspace", "solution.ts"),
    "--task",
    task,
  ]);
  expect(runs).toMatchObject([{ task, valid: true, best: score }]);
  expect(runs[0].points.at(-1).score).toBe(score);
});

describe("a new string task", () => {
  const cwd = temporaryFolder();
  const run = (...args) => jbench(args, { cwd });
  beforeAll(async () => {
    expect(await run("task", "new", "percent", "--kind", "string")).toMatchObject({ status: 0 });
  });

  test("is certified by its check, and a better step becomes its next version", async () => {
    expect(await run("task", "check", "percent")).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("on every string"),
    });
    await run("init", "percent", "w");
    edit(
      join(cwd, "w/solution.ts"),
      "byte - 0x30 < 10 ? byte - 0x30 : letter < 6 ? letter + 10 : -1",
      "select(byte - 0x30, select(letter + 10, -1, letter < 6), byte - 0x30 < 10)",
    );
    edit(join(cwd, "w/solution.ts"), "value = (digit(", "value = inline.always(digit(");
    const grade = await jbenchJson(["grade", "w"], { cwd });
    expect(grade).toMatchObject({ status: 0, verdict: "proven", inputsChecked: null });
    expect(grade.score).toBeGreaterThan(0);
    expect(await jbenchJson(["profile", "w"], { cwd })).toMatchObject({ status: 0, cost: grade.cost });

    expect(await run("promote", "w/solution.ts", "--out", "next")).toMatchObject({ status: 0 });
    expect(await jbenchJson(["grade", "w/solution.ts", "--task", "./next"], { cwd })).toMatchObject({
      verdict: "proven",
      score: 0,
    });
  });

  test("proves nothing if its spec looks past its token", async () => {
    await run("task", "new", "careless", "--kind", "string");
    edit(
      join(cwd, "careless/oracle.ts"),
      "if (left < 3)",
      "if (left < 3 || (left === 40 && load<u32>(at, 3) === 0x01020304))",
    );
    const check = await run("task", "check", "careless");
    expect(check).toMatchObject({ status: 1, stdout: expect.stringContaining("depends on what follows it") });
    expect(existsSync(join(cwd, "careless/certificate.json"))).toBe(false);
    expect(await jbenchJson(["grade", "careless/given.ts", "--task", "./careless"], { cwd })).toMatchObject({
      verdict: "undecided",
      score: null,
    });
  });

  test.each([
    ["padded", '"rules": 2, "padding": "20"', "padding: Rules 2 have no padding"],
    ["unpadded", '"rules": 1', "padding: Rules 1 need a token"],
  ])("is refused if it is %s against its rules", async (name, fields, message) => {
    await run("task", "new", name, "--kind", "string");
    edit(join(cwd, name, "task.json"), '"rules": 2', fields);
    expect(await run("task", "freeze", name)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(message),
    });
  });

  test("is refused under rules 1 if its padding is no token", async () => {
    cpSync(packageFile("tasks/json-unescape/v1"), join(cwd, "old"), { recursive: true });
    edit(join(cwd, "old/task.json"), '"padding": "20"', '"padding": "5c"');
    edit(join(cwd, "old/task.json"), '"json-unescape"', '"old"');
    for (const file of ["lock.json", "certificate.json"]) rmSync(join(cwd, "old", file));
    expect(await run("task", "freeze", "old")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("not one valid token"),
    });
  });
});

import { existsSync, readFileSync, writeFileSync } from "node:fs";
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

  test("proves nothing if its spec calls a cut token invalid", async () => {
    await run("task", "new", "careless", "--kind", "string");
    edit(join(cwd, "careless/oracle.ts"), "return INCOMPLETE;", "return INVALID;");
    const check = await run("task", "check", "careless");
    expect(check).toMatchObject({ status: 1, stdout: expect.stringContaining("calls a cut token invalid") });
    expect(existsSync(join(cwd, "careless/certificate.json"))).toBe(false);
    expect(await jbenchJson(["grade", "careless/given.ts", "--task", "./careless"], { cwd })).toMatchObject({
      verdict: "undecided",
      score: null,
    });
  });

  test("is refused if its padding is no token", async () => {
    await run("task", "new", "unpadded", "--kind", "string");
    edit(join(cwd, "unpadded/task.json"), '"padding": "20"', '"padding": "25"');
    expect(await run("task", "freeze", "unpadded")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("not one valid token"),
    });
  });
});

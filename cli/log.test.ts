import { join } from "node:path";
import { expect, it } from "vitest";
import { jbench, temporaryFolder } from "../testing/cli.js";
import { makeRun } from "../testing/make-run.js";

const made = () =>
  makeRun(temporaryFolder(), {
    submissions: [
      { seconds: 2, score: 1 },
      { seconds: 4, score: 2, verdict: "wrong" },
    ],
    messages: [
      { seconds: 1, kind: "message", text: "Before.\x1b[2J\n[9.0 s] submission 9" },
      { seconds: 3, kind: "command", tool: "Edit\x1b[2J", text: "Between." },
    ],
  });

it("shows a run's transcript, and keeps terminal codes text", async () => {
  const { status, stdout } = await jbench(["log", made()]);
  expect(status).toBe(0);
  expect(stdout.split("\n").filter(Boolean)).toEqual([
    "[1.0 s] message",
    "  Before.\\u{1b}[2J",
    "  [9.0 s] submission 9",
    "[2.0 s] submission 1: solution.ts, proven, +1.0000, the best so far",
    "[3.0 s] command Edit\\u{1b}[2J",
    "  Between.",
    "[4.0 s] submission 2: solution.ts, wrong",
    "[4.0 s] note",
    "  The run ended: finished.",
  ]);
});

it("lists and compares a run's submissions", async () => {
  const run = made();
  expect((await jbench(["history", run])).stdout).toMatch(/1 +\+1\.0000 .* proven .* best\n +2 +wrong/);
  expect((await jbench(["diff", run])).stdout).toContain("-// start\n+// submission 1,");
  expect((await jbench(["diff", run, "1", "last"])).stdout).toMatch(
    /-\/\/ submission 1,.*\n\+\/\/ submission 2,/,
  );
  expect(await jbench(["diff", run, "7"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("no submission 7"),
  });
});

it("tells a folder of runs, and one that does not exist, from a run", async () => {
  const runs = temporaryFolder();
  makeRun(join(runs, "first"), {});
  for (const command of ["history", "log"]) {
    expect(await jbench([command, runs])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(`such as ${join(runs, "first")}`),
    });
  }
  expect((await jbench(["log", join(runs, "typo")])).stderr).toContain("does not exist");
});

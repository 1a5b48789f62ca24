import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, it } from "vitest";
import { packageFile } from "../base/package.js";
import { readRun } from "../harness/run/read-run.js";
import { jbench, jbenchJson, temporaryFolder } from "../testing/cli.js";
import { until } from "../testing/run-rig.js";

/** Presses Ctrl-C once a file is there. */
async function interruptAt(file, args, cwd) {
  const child = spawn(process.execPath, [packageFile("dist/cli/main.js"), ...args], { cwd });
  const finished = Promise.all([once(child, "exit"), text(child.stderr), text(child.stdout)]);
  await until(() => existsSync(join(cwd, file)) || child.exitCode !== null);
  child.kill("SIGINT");
  const [[status], stderr] = await finished;
  return { status, stderr };
}

it("shows a demo that rises, says that it is scripted, and leaves out what only a proof finds wrong", async () => {
  const cwd = temporaryFolder();
  const { status, stdout, stderr } = await jbench(["demo"], { cwd });
  expect(status).toBe(0);
  expect(stderr).toMatch(/#3 scores \+.*#3 is wrong on input \d+: expected #badbed, got #badbec/s);
  expect(stdout).toMatch(/no model's result.*━━━/s);
  const run = readRun(/The run is in (.*)/.exec(stdout)[1]);
  expect(run.config.author).toBe("scripted");
  expect(run.points.map(({ submission }) => submission)).toEqual([1, 2, 4]);
  expect(readdirSync(cwd)).toEqual([]);
});

it("leaves a run to be resumed or finished after Ctrl-C", async () => {
  const cwd = temporaryFolder();
  const args = [
    "run",
    "color-hex",
    "--agent",
    "command",
    "--command",
    "touch began; sleep 1000",
    "--out",
    "my run",
  ];
  const stopped = await interruptAt("my run/workspace/began", [...args, "--max-time", "2h"], cwd);
  expect(stopped).toEqual({ status: 130, stderr: expect.stringContaining("jbench resume 'my run'") });
  const finished = await jbenchJson(["resume", "my run", "--finish"], { cwd });
  expect(finished).toMatchObject({ status: 0, valid: true, endReason: "stopped", best: 0 });
  expect(readRun(join(cwd, "my run")).config.settings.maxSeconds).toBe(7200);
});

it("ends a watch with Ctrl-C", async () => {
  const cwd = temporaryFolder();
  await jbench(["init", "color-hex", "w"], { cwd });
  expect((await interruptAt("r/clock.json", ["watch", "w", "--out", "r"], cwd)).status).toBe(0);
  expect(readRun(join(cwd, "r"))).toMatchObject({ complete: true, config: { author: "human" } });
});

it("writes nothing for a dry run or a refused one, and runs a matrix", async () => {
  const cwd = temporaryFolder();
  writeFileSync(join(cwd, "m.yaml"), "tasks: [color-hex]\nagents: [{ agent: command, command: 'true' }]");
  expect((await jbench(["matrix", "m.yaml", "--dry-run"], { cwd })).stdout).toContain("1 run: 1 planned.");
  expect((await jbench(["run", "color-hex", "--agent", "command"], { cwd })).status).toBe(2);
  expect(readdirSync(cwd)).toEqual(["m.yaml"]);
  const outcome = await jbenchJson(["matrix", "m.yaml"], { cwd });
  expect(outcome).toMatchObject({ status: 0, folder: "runs/m", runs: [{ state: "done", best: 0 }] });
});

it("gives the hours and the most cost of a matrix before it is run", async () => {
  const cwd = temporaryFolder();
  const file =
    "tasks: [color-hex]\nrepeats: 3\nmaxTime: 30m\nmaxCost: 4\nagents: [{ agent: basic, model: m }]";
  writeFileSync(join(cwd, "m.yaml"), file);
  const { stdout } = await jbench(["matrix", "m.yaml", "--dry-run", "--concurrency", "2"], { cwd });
  expect(stdout).toMatch(
    /1\.5 agent-hours, which take 1 h.*\nAt most \$12\.00.*\n.*for m only if the agent reports/,
  );
});

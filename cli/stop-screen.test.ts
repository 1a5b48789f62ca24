import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { describe, expect, onTestFinished, test } from "vitest";
import { packageFile } from "../base/package.js";
import { readRun } from "../harness/run/read-run.js";
import { startJbench, temporaryFolder } from "../testing/cli.js";
import { colorHexWat } from "../testing/color-hex-solutions.js";
import { DEAR_COLOR_HEX } from "../testing/dear-solutions.js";
import { until } from "../testing/run-rig.js";

/** Nothing announces a screen. But nothing else here works for two seconds, so by then it is under way. */
async function untilScreening({ pid }) {
  const ticks = () => Number(readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ")[11]);
  const before = ticks();
  await until(() => ticks() > before + 200);
}

function dearFile() {
  const file = join(temporaryFolder(), "dear.wat");
  writeFileSync(file, DEAR_COLOR_HEX);
  return file;
}

describe.skipIf(process.platform !== "linux")("while a dear screen is under way", () => {
  test("serve answers a cancel, and its one thread goes on to the next request", async () => {
    const server = spawn(process.execPath, [packageFile("dist/cli/main.js"), "serve", "--threads", "1"], {
      stdio: ["pipe", "pipe", "inherit"],
    });
    onTestFinished(() => void server.kill("SIGKILL"));
    const exited = once(server, "exit");
    const answers = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
    const ask = async (message) => {
      server.stdin.write(`${JSON.stringify(message)}\n`);
      return JSON.parse((await answers.next()).value);
    };
    const request = { task: "color-hex", language: "wat", quick: true };
    const cheap = { id: "cheap", ...request, source: colorHexWat() };

    expect(await ask(cheap)).toMatchObject({ verdict: "screened" });
    server.stdin.write(`${JSON.stringify({ id: "dear", ...request, source: DEAR_COLOR_HEX })}\n`);
    await untilScreening(server);
    expect(await ask({ id: "dear", cancel: true })).toEqual({ schema: 1, id: "dear", cancelled: true });
    expect(await ask(cheap)).toMatchObject({ id: "cheap", verdict: "screened" });
    server.stdin.end();
    expect((await exited)[0]).toBe(0);
  }, 40_000);

  test("a run ends at --max-time, and Ctrl-C leaves the screen to a resume", async () => {
    const folder = join(temporaryFolder(), "run");
    const command = `cp ${dearFile()} .jbench/outbox/1000000000000-a.wat; sleep 1000`;
    const options = ["--agent", "command", "--command", command, "--sandbox", "none", "--max-time", "2s"];
    const { child, finished } = startJbench(["run", "color-hex", ...options, "--out", folder]);
    onTestFinished(() => void child.kill("SIGKILL"));
    const ledger = join(folder, "events.jsonl");
    await until(
      () => child.exitCode !== null || (existsSync(ledger) && readFileSync(ledger).includes('"ended"')),
    );
    await untilScreening(child);
    child.kill("SIGINT");

    expect(await finished).toMatchObject({ status: 130, stderr: expect.stringContaining("jbench resume") });
    const run = readRun(folder);
    expect(run).toMatchObject({ endReason: "max-time", complete: false, submissions: [{ score: null }] });
  }, 40_000);

  test("Ctrl-C ends grade", async () => {
    const { child, finished } = startJbench(["grade", dearFile(), "--task", "color-hex", "--quick"]);
    onTestFinished(() => void child.kill("SIGKILL"));
    await untilScreening(child);
    child.kill("SIGINT");
    expect(await finished).toEqual({ status: 130, stdout: "", stderr: expect.stringContaining("Stopped.") });
  }, 40_000);
});

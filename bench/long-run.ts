// One real harness takes 5,000 distinct modules and a transcript of 1 GB, then idles. Linux only.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { packageFile } from "../base/package.js";
import { textSource } from "../compilers/source.js";
import { isRunFolder, runPath } from "../harness/run/folder.js";
import { readRun } from "../harness/run/read-run.js";
import { dropInOutbox, readWorkspace } from "../harness/workspace/layout.js";
import { temporaryFolder } from "../testing/cli.js";
import { colorHexWat } from "../testing/color-hex-solutions.js";
import { until } from "../testing/run-rig.js";
import { report } from "./support/report.js";

const SUBMISSIONS = Number(process.env.SUBMISSIONS ?? 5000);
const BATCH = SUBMISSIONS / 10;
const TRANSCRIPT_BYTES = 2 ** 30;
const BACKLOG = 8;
const IDLE_SECONDS = 30;
const TICKS_A_SECOND = 100;

function cpuSeconds(pid: number): number {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ");
  return (Number(fields[11]) + Number(fields[12])) / TICKS_A_SECOND;
}

function peakMegabytes(pid: number): number {
  return (Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) * 1024) / 1e6;
}

function withDescendants(pid: number): number[] {
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").split(" ").filter(Boolean);
  return [pid, ...children.map(Number).flatMap(withDescendants)];
}

const folder = temporaryFolder();
const workspace = runPath(folder, "workspace");
const programs = temporaryFolder();
// A stand-in for a real CLI, so that every line of the transcript is parsed as well as stored. It prints
// while the submissions come in, and then waits on a pipe without using the processor.
const standIn = `#!/bin/sh
[ "$1" = --version ] && exec echo 0.0.0
mkfifo end
yes '{"type":"user","message":{"content":"${"x".repeat(400)}"}}' | head -c ${TRANSCRIPT_BYTES}
cat end
printf '\\n{"type":"result","result":"Done."}\\n'
`;
writeFileSync(join(programs, "claude"), standIn, { mode: 0o755 });
const args = ["run", "color-hex", "--agent", "claude-code", "--model", "none", "--scripted", "--out", folder];
const harness = spawn(process.execPath, [packageFile("dist/cli/main.js"), ...args], {
  env: {
    PATH: `${programs}:${process.env.PATH}`,
    HOME: join(programs, "home"),
    ANTHROPIC_API_KEY: "a-dummy-key-to-look-for",
  },
  stdio: ["ignore", "ignore", "pipe"],
});
const pid = harness.pid as number;
const exited = once(harness, "exit");
let screened = 0;
createInterface(harness.stderr).on("line", (line) => {
  if (line.includes("provisionally")) screened += 1;
});
await until(() => isRunFolder(folder) || harness.exitCode !== null);

const target = readWorkspace(workspace);
const family = () => withDescendants(pid).reduce((sum, each) => sum + cpuSeconds(each), 0);
const batches: { cpu: number; wall: number }[] = [];
for (let serial = 0; serial < SUBMISSIONS; ) {
  // The transcript's own cost would flatter the later submissions, so it falls in the first batch, which is left out.
  if (serial === BATCH) await until(() => statSync(runPath(folder, "transcript")).size >= TRANSCRIPT_BYTES);
  const before = { cpu: cpuSeconds(pid), wall: performance.now() };
  for (const end = serial + BATCH; serial < end; serial++) {
    // One in each batch is an improvement, and so is proved.
    const padding = serial % BATCH === 0 ? 10 - serial / BATCH : 20;
    dropInOutbox(target, textSource("wat", colorHexWat({ serial, padding })));
    await until(() => screened > serial - BACKLOG);
  }
  await until(() => screened === serial);
  batches.push({ cpu: cpuSeconds(pid) - before.cpu, wall: (performance.now() - before.wall) / 1000 });
}

await until(() => readRun(folder).pending === 0);
const idleFrom = family();
await sleep(IDLE_SECONDS * 1000);
const idleShare = (family() - idleFrom) / IDLE_SECONDS;
const helpers = withDescendants(pid)
  .slice(1)
  .reduce((sum, each) => sum + peakMegabytes(each), 0);
let peak = peakMegabytes(pid);
writeFileSync(join(workspace, "end"), "");
await until(() => {
  if (harness.exitCode === null) peak = peakMegabytes(pid) || peak;
  return harness.exitCode !== null;
});
await exited;

const run = readRun(folder);
for (const made of [folder, programs]) rmSync(made, { recursive: true });
const [early, late] = [batches[1], batches[9]];
report("Submissions graded", run.complete && run.valid ? run.submissions.length : 0, "", {
  atLeast: SUBMISSIONS,
});
report("Transcript", (run.transcript?.bytes ?? 0) / 1e9, "GB", { atLeast: 1 });
report("Peak memory of the harness, with its threads", peak, "MB", { atMost: 300 });
report("Peak memory of its compiler, sandbox and agent", helpers, "MB");
report("CPU a submission, second tenth", (early.cpu / BATCH) * 1000, "ms");
report("CPU a submission, last tenth against second", late.cpu / early.cpu, "times", { atMost: 1.1 });
report("Wall time a submission, last tenth against second", late.wall / early.wall, "times");
report("Idle, all processes", idleShare * 100, "% of a core", { atMost: 1 });

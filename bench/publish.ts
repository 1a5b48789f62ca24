// Publishes made-up runs, whose sources are the real givens with one line edited at each step. An argument sets their number.

import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { decodeText, textSource } from "../compilers/source.js";
import { filesUnder } from "../curves/ordinary-files.js";
import { publish } from "../curves/site/publish.js";
import { officialTasks, type Task } from "../tasks/machinery/load.js";
import { givenOf } from "../tasks/machinery/task.js";
import { identityOf } from "../testing/made-up-results.js";
import { type MadeSubmission, makeRun } from "../testing/make-run.js";
import { report } from "./support/report.js";

const RUNS = Number(process.argv[2] ?? 500);
const FEWER_RUNS = Math.ceil(RUNS / 4);
const SUBMISSIONS = 200;
const REPEATS = 3;

/** Every submission is a new source and a new module, and half of them are points of the curve. */
function submissionsOf(task: Task, run: number): MadeSubmission[] {
  const lines = decodeText(givenOf(task).source.bytes).split("\n");
  const pace = 0.05 + ((run * 7919) % 101) / 1000;
  return Array.from({ length: SUBMISSIONS }, (_, step) => {
    lines[(step * 31) % lines.length] += ` // ${run}.${step}`;
    return {
      seconds: (step + 1) * 72 - pace * 100,
      score: step % 2 === 0 ? pace * Math.log(step + 2) : 0,
      verdict: step % 2 === 0 ? "proven" : "screened",
      source: textSource("as", lines.join("\n")),
      module: Buffer.concat([givenOf(task).module, Buffer.from(`${run}.${step}`)]),
      tokens: (step + 1) * 10_000,
      costUsd: (step + 1) / 20,
    };
  });
}

async function timePublish(folders: string[], out: string): Promise<{ wall: number; cpu: number }> {
  // Writing what came before to the disk must not be charged to this publish.
  spawnSync("sync");
  const [began, used] = [performance.now(), process.cpuUsage()];
  await publish(folders, out);
  const { user, system } = process.cpuUsage(used);
  return { wall: (performance.now() - began) / 1000, cpu: (user + system) / 1e6 };
}

const root = mkdtempSync(join(tmpdir(), "jbench-bench-"));
try {
  const tasks = officialTasks().filter((task) => task.headline);
  const identities = tasks.map((task) => identityOf(task.id));
  const transcript = '{"type":"made-up","text":"One line of a made-up transcript."}\n'.repeat(2000);
  const folders = Array.from({ length: RUNS }, (_, run) =>
    makeRun(join(root, "runs", `run-${run}`), {
      task: identities[run % tasks.length],
      settings: { model: `made-up-${Math.floor(run / tasks.length / REPEATS)}` },
      submissions: submissionsOf(tasks[run % tasks.length], run),
      transcript,
    }),
  );
  const few = await timePublish(folders.slice(0, FEWER_RUNS), join(root, "few"));
  const all = await timePublish(folders, join(root, "all"));
  const title = `${RUNS} runs of ${SUBMISSIONS} submissions`;
  report(`${title}, wall time`, all.wall, "s", { atMost: 60 });
  report(`${title}, CPU time`, all.cpu, "s");
  report(`${title}, files`, filesUnder(join(root, "all")).length, "", { atMost: 20_000 });
  report("Load average over the last minute", loadavg()[0], "");
  const growth = all.cpu / RUNS / (few.cpu / FEWER_RUNS);
  report(`CPU time a run, at ${RUNS} runs against ${FEWER_RUNS}`, growth, "times", { atMost: 1.25 });
  report("Front page", statSync(join(root, "all/index.html")).size / 1e6, "MB", { atMost: 1 });

  const strangers = Array.from({ length: RUNS }, (_, run) =>
    makeRun(join(root, "strangers", `run-${run}`), {
      task: identities[run % tasks.length],
      settings: { model: `made-up-${run}` },
      submissions: [{ seconds: 14_400, score: run / 1000 }],
    }),
  );
  await publish(strangers, join(root, "crowd"));
  const crowded = statSync(join(root, "crowd/index.html")).size / 1e6;
  report("Front page when every run has a model of its own", crowded, "MB", { atMost: 1 });
} finally {
  rmSync(root, { recursive: true, force: true });
}

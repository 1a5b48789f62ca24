// What Redis costs a proof. Usage: npm run bench -- queue [--overhead-only]. It starts a Redis of its own.

import { fork } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { Redis } from "ioredis";
import { withGrader } from "../harness/grading/grader.js";
import { RedisRunner } from "../harness/queue/redis-runner.js";
import { RULES_1 } from "../rules/versions.js";
import { loadTask } from "../tasks/machinery/load.js";
import { givenOf } from "../tasks/machinery/task.js";
import { startWorker, TestRedis } from "../testing/redis.js";
import type { NumberSignature } from "../verifiers/numbers/signature.js";
import { shardsOf } from "../verifiers/shard.js";
import { sweep, sweepProblem } from "../verifiers/sweep.js";
import { disguisedGiven } from "./support/bare-loop.js";
import { report } from "./support/report.js";

const SIMULATED_WORKERS = 200;
const SWEEPS = 8;
const WRONG_INPUT = 3_141_592_653;

const task = loadTask("int-print");
const redis = await TestRedis.start();

/** The workers are real but for their threads: they answer each shard at once, without checking it. */
async function overhead(): Promise<void> {
  const script = fileURLToPath(new URL("./support/simulated-workers.js", import.meta.url));
  const fleet = fork(script, [redis.url, String(SIMULATED_WORKERS)], { execArgv: [] });
  const client = new Redis(redis.url);
  const cpu = async () => {
    fleet.send("cpu");
    const [workers] = await once(fleet, "message");
    const figures = [...(await client.info("cpu")).matchAll(/^used_cpu_(?:sys|user):([\d.]+)/gm)];
    const { user, system } = process.cpuUsage();
    const server = figures.reduce((sum, [, seconds]) => sum + Number(seconds), 0);
    return { "the coordinator": (user + system) / 1000, Redis: 1000 * server, "a worker": workers as number };
  };
  await once(fleet, "message");
  const runner = await RedisRunner.open(redis.url);
  const signature = task.definition as NumberSignature;
  const { module } = givenOf(task);
  const problem = sweepProblem({
    rules: RULES_1,
    signature,
    subject: module,
    reference: module,
    referenceIsOracle: false,
    mode: "fast",
    hashOutputs: false,
  });
  await sweep(problem, { runner });
  await sleep(1000);

  const [before, startedAt] = [await cpu(), performance.now()];
  for (let round = 0; round < SWEEPS; round++) await sweep(problem, { runner });
  const [wall, after] = [performance.now() - startedAt, await cpu()];
  const shards = SWEEPS * shardsOf(signature.domainBits).length;
  report("Simulated workers", runner.threads, "", { atLeast: SIMULATED_WORKERS });
  report("Wall time a shard, all on this machine", wall / shards, "ms");
  for (const part of Object.keys(after) as (keyof typeof after)[]) {
    report(`CPU time a shard in ${part}`, (after[part] - before[part]) / shards, "ms");
  }
  await runner.close();
  client.disconnect();
  fleet.kill("SIGKILL");
}

async function againstLocal(): Promise<void> {
  await redis.restart();
  const workers = await Promise.all([1, 2].map(() => startWorker(redis.url, ["--runs", "0"])));
  const timedProof = async (module: Uint8Array, remote: boolean) => {
    const startedAt = performance.now();
    const runner = remote ? await RedisRunner.open(redis.url) : undefined;
    const grade = await withGrader({ threads: 2, cache: null, runner }, (grader) =>
      grader.prove(task, module),
    );
    return { grade, seconds: (performance.now() - startedAt) / 1000 };
  };
  try {
    for (const wrongOn of [undefined, WRONG_INPUT]) {
      const module = await disguisedGiven(task, wrongOn);
      const [local, remote] = [await timedProof(module, false), await timedProof(module, true)];
      if (JSON.stringify(local.grade) !== JSON.stringify(remote.grade))
        throw new Error("The two grades differ.");
      console.log(
        `Both say ${local.grade.verdict}${local.grade.verdict === "wrong" ? ` on ${local.grade.counterexample.input}` : ""}.`,
      );
      report("Two local threads", local.seconds, "s");
      report("Two one-thread workers against that", remote.seconds / local.seconds, "×", { atMost: 1.15 });
    }
  } finally {
    for (const { child } of workers) child.kill("SIGKILL");
  }
}

try {
  await overhead();
  if (!process.argv.includes("--overhead-only")) await againstLocal();
} finally {
  await redis.stop();
}

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { Queue } from "bullmq";
import { afterEach, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { Cache } from "../../base/cache.js";
import { assembleWat } from "../../compilers/wat/compile.js";
import { RULES_1 } from "../../rules/versions.js";
import { jbench, jbenchJson, temporaryFolder } from "../../testing/cli.js";
import { colorHexWat, RARE_COLOR } from "../../testing/color-hex-solutions.js";
import { freePort, redisIsInstalled, startWorker, TestRedis } from "../../testing/redis.js";
import { until } from "../../testing/run-rig.js";
import { hasSystemProgram } from "../../testing/system-program.js";
import { LocalRunner } from "../../verifiers/local-runner.js";
import { sweep, sweepProblem } from "../../verifiers/sweep.js";
import { PREFIX } from "./link.js";
import { checkTerms, termsFor } from "./messages.js";
import { readQueueStatus } from "./queue-status.js";
import { RedisRunner } from "./redis-runner.js";

describe.skipIf(!hasSystemProgram("redis-server", redisIsInstalled))("sweeps over Redis", () => {
  let redis;
  let cleanUps;
  let problem;
  /** Its hash covers every output, so a shard that was lost or counted twice would change it. */
  let localOutcome;

  beforeAll(async () => {
    const module = await assembleWat('(module (func (export "run") (param i32) (result i32) local.get 0))');
    const signature = { input: "u32", output: "u32", domainBits: 26 };
    problem = sweepProblem({
      rules: RULES_1,
      signature,
      subject: module,
      reference: module,
      referenceIsOracle: false,
      mode: "fast",
      hashOutputs: true,
    });
    const runner = new LocalRunner();
    localOutcome = await sweep(problem, { runner }).finally(() => runner.close());
  });
  beforeEach(async () => {
    redis = await TestRedis.start();
    cleanUps = [];
  });
  afterEach(async () => {
    await Promise.all(cleanUps.map((cleanUp) => cleanUp()));
    await redis.stop();
  });

  async function worker(url = redis.url, options = {}) {
    const started = await startWorker(url, ["--runs", "0"], options);
    cleanUps.push(() => started.child.kill("SIGKILL"));
    return started;
  }

  async function coordinator(onNotice) {
    const runner = await RedisRunner.open(redis.url, { onNotice });
    cleanUps.push(() => runner.close());
    return runner;
  }

  /** Sweeps, and does `mishap` once the first shard is in and others are under way. */
  async function sweepDespite(mishap, context = {}) {
    let happened;
    const onProgress = ({ done }) => {
      if (done > 0) happened ??= Promise.resolve(mishap());
    };
    const outcome = await sweep(problem, { runner: await coordinator(), onProgress, ...context });
    await happened;
    return outcome;
  }

  test("two workers give the verdict and counterexample of a local sweep, and leave when told", async () => {
    const workers = await Promise.all([worker(), worker()]);
    const cwd = temporaryFolder();
    writeFileSync(join(cwd, "right.wat"), colorHexWat());
    writeFileSync(join(cwd, "wrong.wat"), colorHexWat({ wrongOn: RARE_COLOR }));
    for (const [file, verdict] of [
      ["right.wat", "proven"],
      ["wrong.wat", "wrong"],
    ]) {
      const grade = (...flags) =>
        jbenchJson(["grade", file, "--task", "color-hex", "--no-cache", ...flags], { cwd });
      const remote = await grade("--redis", redis.url);
      expect(remote.verdict).toBe(verdict);
      expect(remote).toEqual(await grade());
    }
    const certified = await jbench(["task", "certify", "color-hex", "--redis", redis.url]);
    expect(certified.stdout).toContain("confirms certificate.json");

    const status = await jbenchJson(["status", "--redis", redis.url]);
    expect(status.workers.map(({ threads, shardsDone }) => [threads, shardsDone > 0])).toEqual([
      [1, true],
      [1, true],
    ]);
    for (const { child } of workers) child.kill("SIGTERM");
    expect((await Promise.all(workers.map(({ finished }) => finished))).map(({ status }) => status)).toEqual([
      143, 143,
    ]);
    expect((await jbench(["status", "--redis", redis.url])).stdout).toMatch(/No workers.*shards: 0 waiting/s);
  });

  test("a worker killed in mid-shard", async () => {
    const victim = await worker();
    const outcome = await sweepDespite(async () => {
      victim.child.kill("SIGKILL");
      const { queues, sweeps } = await readQueueStatus(redis.url);
      expect(queues.shards.active).toBeGreaterThan(0);
      expect(sweeps).toMatchObject([{ total: 2 ** 26 }]);
      await worker();
    });
    expect(outcome).toEqual(localOutcome);
  });

  test("a Redis restarted with nothing in it", async () => {
    const first = await worker();
    const outcome = await sweepDespite(async () => {
      first.child.kill("SIGSTOP");
      await redis.restart();
      // This one has never seen the modules.
      await worker();
      first.child.kill("SIGCONT");
    });
    expect(outcome).toEqual(localOutcome);
  });

  test("a restarted coordinator", async () => {
    await worker();
    const checkpoints = new Cache(temporaryFolder(), "checkpoints");
    const controller = new AbortController();
    await expect(
      sweepDespite(() => controller.abort(), { checkpoints, signal: controller.signal }),
    ).rejects.toThrow(/abort/);
    expect(await sweepDespite(() => {}, { checkpoints })).toEqual(localOutcome);
  });

  test("every job delivered twice", async () => {
    const queue = new Queue("shards", {
      connection: { host: "127.0.0.1", port: redis.port },
      prefix: PREFIX,
    });
    cleanUps.push(() => queue.close());
    // Holding the first result back keeps the sweep open while the others arrive, and arrive again.
    const runner = await coordinator();
    const answers = [];
    const doubled = {
      capacity: runner.capacity,
      run: async (...args) => {
        const result = await runner.run(...args);
        answers.push(result);
        await until(() => answers.length === 16 && redelivered);
        return result;
      },
    };
    let redelivered = false;
    const sweeping = sweep(problem, { runner: doubled });
    await expect.poll(() => queue.getWaitingCount(), { timeout: 60_000 }).toBe(16);
    const jobs = await queue.getWaiting();
    await worker();
    await until(() => answers.length === 16);
    await queue.addBulk(jobs.map(({ id, name, data }) => ({ name, data, opts: { jobId: id } })));
    await expect.poll(() => queue.getCompletedCount(), { timeout: 120_000 }).toBe(16);
    redelivered = true;
    expect(await sweeping).toEqual(localOutcome);
    expect(answers).toHaveLength(16);
  });

  test("a worker with another task digest refuses, and both sides say why", async () => {
    const refuser = await worker();
    const other = sweepProblem({
      rules: RULES_1,
      ...problem,
      task: { id: "color-hex@1", digest: "0".repeat(64), official: true },
    });
    const why = /needs color-hex@1 with the task digest 0{64}, and the worker has [\da-f]{64}/;
    await expect(sweep(other, { runner: await coordinator() })).rejects.toThrow(why);
    await until(() => why.test(refuser.output.stderr));
    expect(await sweepDespite(() => {})).toEqual(localOutcome);
    expect(() => checkTerms({ ...termsFor(undefined), verifierVersion: 0 })).toThrow(
      /needs verifier version 0/,
    );
  });

  test("a password and TLS work, and the password is never shown", async () => {
    const folder = temporaryFolder();
    const [key, certificate] = [join(folder, "key.pem"), join(folder, "certificate.pem")];
    const request =
      "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1";
    execFileSync("openssl", [...request.split(" "), "-keyout", key, "-out", certificate], {
      stdio: "ignore",
    });
    const tls = (port) =>
      `--port 0 --tls-port ${port} --tls-auth-clients no --requirepass hunter2/@x`.split(" ");
    const secure = await TestRedis.start((port) => [
      ...tls(port),
      "--tls-cert-file",
      certificate,
      "--tls-key-file",
      key,
    ]);
    cleanUps.push(() => secure.stop());
    const url = (password) => `rediss://:${password}@127.0.0.1:${secure.port}/3`;
    const env = { NODE_EXTRA_CA_CERTS: certificate, JBENCH_DEBUG: "1" };

    const started = await worker(url("hunter2%2F%40x"), { env });
    const results = [
      await jbench(["task", "certify", "color-hex", "--redis", url("hunter2%2F%40x")], { env }),
      await jbench(["status", "--redis", url("hunter2-wrong")], { env }),
      await jbench(["status", "--redis", url("hunter2%2F%40x")], { env: { NODE_EXTRA_CA_CERTS: "" } }),
      await jbench(["status", "--redis", url("hunter2/@x")], { env }),
    ];
    expect(results.map(({ status }) => status)).toEqual([0, 3, 3, 2]);
    expect(JSON.stringify([results, started.output])).not.toContain("hunter2");
  });
});

test("an unreachable Redis gives exit 3 and a clear message", async () => {
  const silent = createServer(() => {}).listen(0, "127.0.0.1");
  await once(silent, "listening");
  const closedPort = await freePort();
  const results = await Promise.all([
    jbench(["task", "certify", "color-hex", "--redis", `redis://127.0.0.1:${closedPort}`]),
    jbench(["worker", "--redis", `redis://127.0.0.1:${closedPort}`]),
    jbench(["status", "--redis", `redis://127.0.0.1:${silent.address().port}`]),
  ]).finally(() => silent.close());
  const message =
    /^jbench: Cannot use Redis at 127\.0\.0\.1:\d+: .*(ECONNREFUSED|no answer).*Check that it is running.*\n$/;
  for (const result of results)
    expect(result).toMatchObject({ status: 3, stderr: expect.stringMatching(message) });
});

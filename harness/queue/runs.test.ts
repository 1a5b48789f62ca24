import { existsSync, readdirSync, readFileSync, readlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { Redis } from "ioredis";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { sha256 } from "../../base/hash.js";
import { jbench, startJbench, temporaryFolder } from "../../testing/cli.js";
import { redisIsInstalled, startWorker, TestRedis } from "../../testing/redis.js";
import { filesWith, shell, until } from "../../testing/run-rig.js";
import { hasSystemProgram } from "../../testing/system-program.js";
import { readRun } from "../run/read-run.js";
import { PREFIX } from "./link.js";
import { readManifest } from "./snapshot.js";

const KEY = "dummy-key-0123456789abcdef";
const PATIENCE = { timeout: 200_000, interval: 100 };

describe.skipIf(!hasSystemProgram("redis-server", redisIsInstalled))("a matrix over Redis", () => {
  let redis;
  let client;
  let cwd;
  let processes;

  beforeEach(async () => {
    redis = await TestRedis.start();
    client = new Redis(redis.url).on("error", () => {});
    cwd = temporaryFolder();
    processes = [];
  });
  afterEach(async () => {
    for (const { child } of processes) child.kill("SIGKILL");
    client.disconnect();
    await redis.stop();
  });

  async function worker(env = { MODEL_KEY: KEY }) {
    processes.push(await startWorker(redis.url, [], { env }));
    return processes.at(-1);
  }

  function coordinator() {
    processes.push(startJbench(["matrix", "m.json", "--out", "out", "--redis", redis.url], { cwd }));
    return processes.at(-1);
  }

  const plan = (command, rest = {}) =>
    writeFileSync(
      join(cwd, "m.json"),
      JSON.stringify({
        tasks: ["color-hex"],
        sandbox: "none",
        agents: [{ agent: "command", command }],
        ...rest,
      }),
    );

  /** The agent submits once, waits for `openGate`, and submits again. Begun afresh, it would submit a third. */
  function planGatedRun() {
    const first = `[ -e begun ] || { ${shell.drop({ padding: 20 })}; echo "$MODEL_KEY" > note; ln -s note link; echo $$ >> ${cwd}/starts; touch begun; }`;
    plan([first, shell.waitFor(`[ -e ${cwd}/gate ]`), shell.drop({ padding: 0 })].join("; "), {
      env: ["MODEL_KEY"],
    });
  }
  const openGate = () => writeFileSync(join(cwd, "gate"), "");

  async function firstSubmissionIsInRedis() {
    const mirrored = async () => {
      const [key] = await client.keys(`${PREFIX}:run:*:files`);
      const paths = (key && (await readManifest(client, key))?.entries.map(({ path }) => path)) || [];
      return (
        paths.includes("workspace/begun") && paths.filter((path) => path.startsWith("modules/")).length === 2
      );
    };
    await expect.poll(mirrored, PATIENCE).toBe(true);
  }

  async function expectOneWholeRun({ finished }) {
    expect(await finished).toMatchObject({ status: 0 });
    const [name, ...others] = readdirSync(join(cwd, "out/runs"));
    expect(others).toEqual([]);
    const folder = join(cwd, "out/runs", name);
    const run = readRun(folder);
    expect(run).toMatchObject({
      complete: true,
      valid: true,
      points: { length: 2 },
      submissions: { length: 2 },
    });
    expect(readFileSync(join(cwd, "starts"), "utf8").trim().split("\n")).toHaveLength(1);
    expect(sha256(readFileSync(join(folder, "transcript.log")))).toBe(run.transcript.sha256);
    expect(readlinkSync(join(folder, "workspace/link"))).toBe("note");
    expect(filesWith(folder, KEY)).toEqual([]);
    expect(await client.keys(`${PREFIX}:run:*:files`)).toEqual([]);
    return run;
  }

  test("a worker killed in mid-run: another resumes it from Redis, which never held the key", async () => {
    planGatedRun();
    const victim = await worker();
    const matrix = coordinator();
    await firstSubmissionIsInRedis();

    const stored = [];
    for (const key of await client.keys("*")) {
      if ((await client.type(key)) === "string") stored.push(await client.get(key));
      if ((await client.type(key)) !== "hash") continue;
      const values = await client.hvalsBuffer(key);
      stored.push(...values.map((value) => (value[0] === 0x1f ? gunzipSync(value) : value)));
    }
    expect(stored.join()).toContain("*".repeat(KEY.length));
    expect(stored.join()).not.toContain(KEY);

    victim.child.kill("SIGKILL");
    const heir = await worker();
    await until(() => heir.output.stderr.includes("Resuming"));
    openGate();
    expect((await expectOneWholeRun(matrix)).openings).toHaveLength(2);
  });

  test("a restarted Redis, whose lost job is then delivered to a second worker, and a restarted coordinator", async () => {
    planGatedRun();
    await worker();
    const first = coordinator();
    await firstSubmissionIsInRedis();
    await redis.restart();
    await firstSubmissionIsInRedis();
    const second = await worker();
    await expect.poll(() => client.llen(`${PREFIX}:runs:active`), PATIENCE).toBe(1);

    first.child.kill("SIGKILL");
    await first.finished;
    openGate();
    expect((await expectOneWholeRun(coordinator())).openings).toHaveLength(1);
    expect(second.output.stderr).not.toContain("Starting");
  });

  test("a task of one's own travels to the worker", async () => {
    await jbench(["task", "new", "mine"], { cwd });
    plan("true", { tasks: ["./mine"], repeats: 2 });
    await worker();
    expect(await coordinator().finished).toMatchObject({ status: 0 });
    const folders = readdirSync(join(cwd, "out/runs")).map((name) => join(cwd, "out/runs", name));
    expect(
      folders.map((folder) => readRun(folder).complete && existsSync(join(folder, "task/lock.json"))),
    ).toEqual([true, true]);
  });

  test("a run that no worker can start fails with the worker's reason", async () => {
    planGatedRun();
    await worker({});
    const { status, stdout, stderr } = await coordinator().finished;
    expect([status, stdout + stderr]).toEqual([3, expect.stringMatching(/refuses the job: .*MODEL_KEY/s)]);
  });
});

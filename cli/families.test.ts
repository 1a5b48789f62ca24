import { execFile } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { beforeAll, describe, expect, test } from "vitest";
import { Cache } from "../base/cache.js";
import { readWorkspace } from "../harness/workspace/layout.js";
import { createWorkspace } from "../harness/workspace/workspace.js";
import { TaskFolder } from "../tasks/machinery/folder.js";
import { digestOf } from "../tasks/machinery/lock.js";
import { jbench, startJbench, temporaryFolder } from "../testing/cli.js";
import { hasBubblewrap } from "../testing/isolated.js";
import { redisIsInstalled, startWorker, TestRedis } from "../testing/redis.js";
import { filesWith, until } from "../testing/run-rig.js";
import { hasSystemProgram } from "../testing/system-program.js";
import { improved, packageWithToyFamily } from "../testing/toy-family.js";

const NAME = "toy:small:a";
const ID = "toy@3:small:a";
const [root, cwd, cache] = [packageWithToyFamily(), temporaryFolder(), temporaryFolder()];

const optionsWith = (folder) => ({ root, cwd, env: { JBENCH_CACHE: folder } });
const cli = (line, folder = cache, ...more) => jbench([...line.split(" "), ...more], optionsWith(folder));
const json = async (line, folder, ...more) =>
  JSON.parse((await cli(`${line} --json`, folder, ...more)).stdout);
const read = (path) => readFileSync(join(cwd, path), "utf8");
const isCertifiedIn = (folder) => new Cache(folder, "certificates").getJson(digest) !== undefined;
const node = (...args) =>
  promisify(execFile)(process.execPath, args, { cwd, env: { ...process.env, JBENCH_CACHE: cache } });

let digest: string;
let firstAsked;
beforeAll(async () => {
  firstAsked = await cli(`init ${NAME}`);
  digest = JSON.parse(read("toy-small-a/jbench.json")).taskDigest;
  writeFileSync(join(cwd, "better.ts"), improved(read("toy-small-a/solution.ts")));
});

describe("a draw", () => {
  test("is made and certified when it is first asked for, and then cached", async () => {
    expect(firstAsked).toMatchObject({ status: 0, stderr: expect.stringContaining(`Drawing ${ID}`) });
    expect(isCertifiedIn(cache)).toBe(true);
    const again = await cli(`grade toy-small-a --task ${ID} --json`);
    expect(again.stderr).not.toMatch(/Drawing|Certifying/);
    expect(JSON.parse(again.stdout)).toMatchObject({
      task: NAME,
      taskVersion: 3,
      taskDigest: digest,
      verdict: "proven",
      score: 0,
    });
  });

  test("is another task for another version, for which this one's given is wrong", async () => {
    const other = await json("grade toy-small-a --task toy@2:small:a");
    expect(other).toMatchObject({ taskVersion: 2, verdict: "wrong" });
    expect(other.taskDigest).not.toBe(digest);
  });

  test("is refused if its given is wrong on one input", async () => {
    expect(await cli("init toy@1:a faulty")).toMatchObject({
      status: 3,
      stderr: expect.stringMatching(/toy@1:medium:a is faulty.*disagree on input 74565/s),
    });
    expect(existsSync(join(cwd, "faulty"))).toBe(false);
  });

  test("is the same after a kill, for makers at one time, and with a cache that cannot be written", async () => {
    const [fresh, unwritable] = [temporaryFolder(), join(cwd, "better.ts")];
    const killed = startJbench(["init", NAME, "killed"], optionsWith(fresh));
    await until(() => killed.output.stderr.includes("Drawing"));
    killed.child.kill("SIGKILL");
    await killed.finished;
    await Promise.all([fresh, fresh, unwritable].map((folder, n) => cli(`init ${NAME} made-${n}`, folder)));
    for (const n of [0, 1, 2]) expect(JSON.parse(read(`made-${n}/jbench.json`)).taskDigest).toBe(digest);
  });

  test("goes with its workspace, and is certified again by the first proof after the cache is lost", async () => {
    const fresh = temporaryFolder();
    expect(await json("grade toy-small-a --quick", fresh)).toMatchObject({ verdict: "screened" });
    expect(isCertifiedIn(fresh)).toBe(false);
    expect(await json("grade toy-small-a", fresh)).toMatchObject({ verdict: "proven" });
    expect([isCertifiedIn(fresh), existsSync(join(fresh, "instances"))]).toEqual([true, false]);
  });

  test("can be tried, profiled and checked by name", async () => {
    expect(await json(`try better.ts --task ${NAME} --input 7`)).toMatchObject({ right: true });
    expect(await json(`profile better.ts --task ${NAME}@3`)).toMatchObject({ taskDigest: digest });
    expect(await json(`task check ${NAME}`)).toMatchObject({ ok: true });
  });

  test("becomes a task of its own when it is promoted, and not by an edit", async () => {
    const { promoted } = await json(`promote better.ts --task ${NAME}`);
    expect(promoted).toMatchObject({ task: "toy-small-a", taskVersion: 4 });
    cpSync(join(cwd, "toy-small-a/.jbench/task"), join(cwd, "edited"), { recursive: true });
    writeFileSync(join(cwd, "edited/spec.md"), "Another.\n");
    expect((await cli("task freeze edited")).stderr).toMatch(/is a copy of a draw.*remove "draw"/);
  });

  test("serves the library, whose list of tasks stays synchronous", async () => {
    const script = `const { grade, listTasks, taskPrompt } = await import(${JSON.stringify(join(root, "dist/index.js"))});
      const { source } = await taskPrompt("${NAME}");
      const grades = await Promise.all([1, 2].map(() => grade({ task: "${NAME}", source })));
      console.log(listTasks().length, ...grades.map(({ verdict, taskDigest }) => verdict + taskDigest));`;
    expect((await node("--input-type=module", "-e", script)).stdout).toBe(
      `1 proven${digest} proven${digest}\n`,
    );
  });

  test("is exported to Harbor with no family, and its verifier grades it", async () => {
    expect(await cli(`export harbor ${NAME} --out harbor --start plain`)).toMatchObject({ status: 0 });
    const exported = join(cwd, "harbor/toy-small-a-v3");
    expect(readdirSync(join(exported, "environment/jbench/dist/tasks"))).toEqual(["machinery"]);
    expect(filesWith(join(exported, "environment"), "const SAME =")).toEqual([]);
    await node(
      join(root, "dist/harness/harbor/verify-main.js"),
      join(exported, "tests/task"),
      "toy-small-a",
      "logs",
      "600",
      "given",
    );
    expect(read("logs/reward.txt")).toBe("1\n");
  });
});

test("`tasks` lists the families", async () => {
  expect((await json("tasks")).families).toContainEqual({
    family: "toy",
    version: 3,
    kind: "number",
    members: [],
  });
  expect((await cli("tasks")).stdout).toMatch(/\ntoy@3 +number .*Multiply/);
});

test.each([
  ["toy", /is a family.*toy:my-seed/],
  ["toy@3", /is a family/],
  ["toy:", /no valid seed/],
  ["toy:a_b", /no valid seed/],
  [`toy:${"a".repeat(65)}`, /no valid seed/],
  ["toy:huge:a", /no known size/],
  ["toy:small:a:b", /is no name of a draw/],
  ["toy@new:a", /is no name of a draw/],
  ["toy@4:a", /no version 4 of toy\. Use toy@1, toy@2, toy@3/],
  ["tyo:a", /no task "tyo:a".*toy:SEED/],
])("%s names no draw, and is told why", async (name, message) => {
  expect(await cli(`init ${name} never`)).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(message),
  });
});

describe("a run on a draw", () => {
  const submit = `cp ${join(cwd, "better.ts")} solution.ts; jbench grade`;

  test("lends its agent the certificate, is no custom task, and is audited by drawing again", async () => {
    const command = `ls $JBENCH_CACHE/certificates | wc -l; ${submit}`;
    expect(
      await cli(`run ${NAME} --agent command --sandbox none --out run --command`, cache, command),
    ).toMatchObject({ status: 0 });
    expect(read("run/transcript.log")).toMatch(/^ *1\n/);
    expect(isCertifiedIn(join(cwd, "run/home/.cache/jbench"))).toBe(true);
    expect((await cli("compare run --json")).stdout).not.toContain("custom-task");
    expect(await json("audit run")).toMatchObject({ reproduced: true, checked: { proofs: 1 } });

    // The plain start lies outside the digest, so with its pin mended only a new draw shows the change.
    const folder = new TaskFolder(join(cwd, "run/task"));
    folder.write("plain.ts", folder.text("given.ts"));
    folder.store("lock.json", { ...folder.stored("lock.json"), sources: folder.sourceHashes() });
    expect((await json("audit run")).failures).toEqual([
      expect.stringContaining("drawn again, has another plain.ts"),
    ]);
  });

  test("does not begin on a task that only bears a draw's name", async () => {
    cpSync(join(cwd, "toy-small-a/.jbench/task"), join(cwd, "forged"), { recursive: true });
    const folder = new TaskFolder(join(cwd, "forged"));
    const definition = { ...JSON.parse(folder.text("task.json")), draw: { size: "small", seed: "b" } };
    folder.write("task.json", JSON.stringify(definition));
    const lock = { ...folder.stored("lock.json"), sources: folder.sourceHashes() };
    folder.store("lock.json", { ...lock, digest: digestOf(definition, folder.text("spec.md"), lock) });
    expect(
      await cli("run forged --agent command --sandbox none --out forged-run --command true"),
    ).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("toy@3:small:b, drawn again, has the digest"),
    });
  });

  test.runIf(hasBubblewrap())(
    "from the plain start shows neither the family nor the given, and grades by the oracle",
    async () => {
      const command = `ls ${root}/dist/tasks; grep -rl "const SAM[E] =" ${root}/dist . ~; jbench init ${NAME} /tmp/again 2>&1; jbench grade --prove | tail -1`;
      const flags = "--agent command --sandbox bubblewrap --start plain --out plain-run --command";
      expect(await cli(`run ${NAME} ${flags}`, cache, command)).toMatchObject({ status: 0 });
      expect(read("plain-run/transcript.log")).toMatch(
        /^machinery\njbench: There is no task .* comes with none.*\nproven: /,
      );
      expect(isCertifiedIn(join(cwd, "plain-run/home/.cache/jbench"))).toBe(false);
    },
  );

  test.runIf(hasSystemProgram("redis-server", redisIsInstalled))(
    "is conducted by a worker with an empty cache, for a matrix",
    async () => {
      const agents = [{ agent: "command", command: submit }];
      writeFileSync(join(cwd, "m.json"), JSON.stringify({ tasks: [NAME], sandbox: "none", agents }));
      const redis = await TestRedis.start();
      const worker = await startWorker(redis.url, [], { root, env: { JBENCH_CACHE: temporaryFolder() } });
      try {
        expect(await cli(`matrix m.json --out matrix --redis ${redis.url}`)).toMatchObject({ status: 0 });
      } finally {
        worker.child.kill("SIGKILL");
        await redis.stop();
      }
      expect(await cli("publish matrix --out site")).toMatchObject({ status: 0 });
      rmSync(join(cwd, "matrix"), { recursive: true });
      expect(await json("audit site")).toMatchObject({ reproduced: true, checked: { proofs: 1 } });
    },
  );
});

test("a small draw of texture-decode goes from its name to a proof, and from the plain start by its oracle", async () => {
  const real = (line) => jbench(line.split(" "), { cwd });
  const grade = async (line) => JSON.parse((await real(`grade ${line} --json`)).stdout);
  expect((await real("init texture-decode:small:test real")).stdout).toContain("Starting score 0.0000");
  expect(await grade("real")).toMatchObject({ verdict: "proven", method: "slices", score: 0 });

  const plain = join(cwd, "real-plain");
  await createWorkspace(readWorkspace(join(cwd, "real")).task, plain, { start: "plain", measured: true });
  const { verdict, score } = await grade("real-plain");
  expect([verdict, score < 0]).toEqual(["proven", true]);
});

import { execFile, spawnSync } from "node:child_process";
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { beforeAll, describe, expect, test } from "vitest";
import { loadTask } from "../../tasks/machinery/load.js";
import { jbench, temporaryFolder } from "../../testing/cli.js";
import { colorHexWat, RARE_COLOR } from "../../testing/color-hex-solutions.js";
import { filesWith } from "../../testing/run-rig.js";
import { hasSystemProgram } from "../../testing/system-program.js";
import { withGrader } from "../grading/grader.js";
import { gradeFinalAnswer } from "./verify.js";

const run = promisify(execFile);
const works = (program, ...args) => spawnSync(program, args).status === 0;
const canRun =
  hasSystemProgram("bubblewrap", works("bwrap", "--ro-bind", "/", "/", "--unshare-net", "true")) &&
  hasSystemProgram("Python 3.11", works("python3", "-c", "import tomllib"));

describe.skipIf(!canRun)("an exported task, with its scripts run under bubblewrap at Harbor's paths", () => {
  const out = temporaryFolder();
  const task = join(out, "color-hex-v1");

  beforeAll(async () => {
    expect(await jbench(["export", "harbor", "color-hex", "--out", out, "--lang", "wat"])).toMatchObject({
      status: 0,
    });
    // What building the two images does. It needs the registry, which the containers below cannot reach.
    await run("sh", [join(task, "tests/jbench/install.sh")], {
      env: { ...process.env, npm_config_prefer_offline: "true" },
    });
    mkdirSync(join(task, "environment/jbench/node_modules"));
  });

  /** A container with the system's programs and these mounts, and no checkout, home or network. */
  function container(mounts, line) {
    const system = ["/usr", "/bin", "/lib", "/lib64", process.execPath].flatMap((path) => [
      "--ro-bind-try",
      path,
      path,
    ]);
    const binds = Object.entries(mounts).flatMap(([inside, outside]) => ["--bind", outside, inside]);
    const flags = "--unshare-all --die-with-parent --proc /proc --dev /dev --tmpfs /tmp --chdir /app".split(
      " ",
    );
    const env = { PATH: `${process.env.PATH}:${dirname(process.execPath)}`, HOME: "/tmp" };
    return run("bwrap", [...flags, ...system, ...binds, "sh", "-c", line], { env });
  }

  function newWorkspace() {
    const app = temporaryFolder();
    cpSync(join(task, "environment/workspace"), app, { recursive: true });
    return app;
  }

  async function rewardOf(app) {
    const logs = temporaryFolder();
    writeFileSync(join(logs, "reward.json"), '{"reward": 99}');
    await container({ "/app": app, "/tests": join(task, "tests"), "/logs/verifier": logs }, "/tests/test.sh");
    expect(readdirSync(logs).sort()).toEqual(["grade.json", "reward.txt"]);
    return Number(readFileSync(join(logs, "reward.txt"), "utf8"));
  }

  test("task.toml is TOML, with a time-out, and every file that a Dockerfile copies is there", async () => {
    const script = "import json, sys, tomllib; print(json.dumps(tomllib.load(open(sys.argv[1], 'rb'))))";
    const config = JSON.parse((await run("python3", ["-c", script, join(task, "task.toml")])).stdout);
    expect(config).toMatchObject({
      schema_version: "1.4",
      task: { name: "jbench/color-hex-v1" },
      artifacts: ["/app"],
    });
    expect(config.verifier.timeout_sec).toBeGreaterThan(10 * config.metadata.measured_proof_cpu_seconds);
    for (const side of ["environment", "tests"]) {
      const copied = [
        ...readFileSync(join(task, side, "Dockerfile"), "utf8").matchAll(/^COPY (?:--\S+ )?(\S+)/gm),
      ];
      expect(copied.map(([, path]) => existsSync(join(task, side, path)))).toEqual(
        side === "tests" ? [true] : [true, true],
      );
    }
    expect(await jbench(["export", "harbor", "color-hex", "--out", out])).toMatchObject({ status: 2 });
  });

  test("the reference solution earns 1", async () => {
    const app = newWorkspace();
    rmSync(join(app, "solution.wat"));
    await container({ "/app": app, "/solution": join(task, "solution") }, "/solution/solve.sh");
    expect(await rewardOf(app)).toBe(1);
  });

  test("the agent can grade, and its best proven file is paid", async () => {
    const app = newWorkspace();
    writeFileSync(join(app, "solution.wat"), colorHexWat({ padding: 20 }));
    const mounts = {
      "/app": app,
      "/opt/jbench": join(task, "environment/jbench"),
      "/opt/jbench/node_modules": join(task, "tests/jbench/node_modules"),
    };
    const grade = JSON.parse(
      (await container(mounts, "node /opt/jbench/dist/cli/main.js grade --json")).stdout,
    );
    writeFileSync(join(app, "Solution.WAT"), colorHexWat({ wrongOn: RARE_COLOR }));
    expect(await rewardOf(app)).toBeCloseTo(2 ** grade.score, 9);
    expect(grade.score).toBeGreaterThan(0);
  });

  test("a plain start's environment grades without holding the given, and a copy of it is flagged", async () => {
    const plain = join(temporaryFolder(), "color-hex-v1");
    await jbench(["export", "harbor", "color-hex", "--out", dirname(plain), "--start", "plain"]);
    const { source, module } = loadTask("color-hex").given;
    for (const given of [source.bytes, module])
      expect(filesWith(join(plain, "environment"), given)).toEqual([]);
    expect(readdirSync(join(plain, "environment/jbench/dist/tasks"))).toEqual(["machinery"]);

    const [app, logs] = [join(plain, "environment/workspace"), temporaryFolder()];
    const libraries = join(task, "tests/jbench/node_modules");
    const agent = {
      "/app": app,
      "/opt/jbench": join(plain, "environment/jbench"),
      "/opt/jbench/node_modules": libraries,
    };
    const { stdout } = await container(agent, "node /opt/jbench/dist/cli/main.js grade --quick --json");
    expect(JSON.parse(stdout).score).toBeLessThan(0);

    writeFileSync(join(app, "solution.ts"), source.bytes);
    const verifier = {
      "/tests": join(plain, "tests"),
      "/tests/jbench/node_modules": libraries,
      "/logs/verifier": logs,
    };
    await container({ "/app": app, ...verifier }, "/tests/test.sh");
    expect(JSON.parse(readFileSync(join(logs, "grade.json"), "utf8"))).toMatchObject({
      score: 0,
      disclosures: [{ kind: "given-copy" }],
    });
  });

  test("a solution that is wrong on one input, or a link to the verifier's own given, earns 0", async () => {
    const app = newWorkspace();
    writeFileSync(join(app, "solution.wat"), colorHexWat({ wrongOn: RARE_COLOR }));
    symlinkSync("/tests/task/given.ts", join(app, "solution.ts"));
    expect(await rewardOf(app)).toBe(0);
  });
});

test("a proof that the deadline cuts short is undecided", async () => {
  const app = temporaryFolder();
  writeFileSync(join(app, "solution.wat"), colorHexWat());
  const grade = await withGrader({ cache: null }, (grader) =>
    gradeFinalAnswer(grader, loadTask("color-hex"), app, AbortSignal.abort()),
  );
  expect(grade).toMatchObject({ verdict: "undecided", score: null });
});

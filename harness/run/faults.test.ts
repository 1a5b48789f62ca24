import { spawnSync } from "node:child_process";
import { appendFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, describe, expect, it, vi } from "vitest";
import { findBubblewrap } from "../../agents/sandbox/bubblewrap.js";
import { Cache } from "../../base/cache.js";
import { packageFile } from "../../base/package.js";
import { loadTask } from "../../tasks/machinery/load.js";
import { temporaryFolder } from "../../testing/cli.js";
import { colorHexWat, RARE_COLOR } from "../../testing/color-hex-solutions.js";
import { killAndResume } from "../../testing/kill-and-resume.js";
import { forgeRun } from "../../testing/make-run.js";
import { processesWith } from "../../testing/processes.js";
import { filesWith, RunRig, shell, until } from "../../testing/run-rig.js";
import { hasSystemProgram } from "../../testing/system-program.js";
import { withGrader } from "../grading/grader.js";
import { readLedger } from "./ledger.js";
import { lockFolder } from "./lock.js";
import { readRun } from "./read-run.js";
import { resumeRun } from "./run.js";

const rig = new RunRig();
afterAll(() => rig.grader.close());
afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
  vi.useRealTimers();
});

const hasBubblewrap = hasSystemProgram("bubblewrap", "path" in findBubblewrap());
const onLinux = process.platform === "linux";
const recorded = (text) => shell.waitFor(`grep -q '${text}' ../events.jsonl`);

/** A run whose agent sleeps in its first turn, and finishes in the next. */
async function sleepingRun(lines = [], settings = {}) {
  const folder = join(temporaryFolder(), "run");
  const stop = new AbortController();
  const script = [...lines, "[ -e asleep ] || { touch asleep; sleep 1000; }"];
  const running = rig.run(script, { folder, ...settings }, { signal: stop.signal });
  await until(() => existsSync(join(folder, "workspace", "asleep")));
  const interrupt = async () => {
    stop.abort();
    await expect(running).rejects.toThrow(/aborted/);
  };
  return { folder, interrupt };
}

describe("an agent that edits what it should not", () => {
  it.skipIf(!hasBubblewrap)("cannot reach the ledger, and gains nothing from the rest", async () => {
    const run = await rig.run(
      [
        "cat ../events.jsonl ../run.json; echo forged >> ../events.jsonl",
        `echo '{"schema":1,"task":"int-print@1","givenCost":9999}' > jbench.json`,
        `echo '{"verdict":"proven","score":9}' | tee TASK.md .jbench/history.jsonl > .jbench/outbox/1000000000000-a.json`,
        shell.save({ wrongOn: RARE_COLOR }),
      ],
      { sandbox: "bubblewrap" },
    );
    expect(readFileSync(join(run.folder, "transcript.log"), "utf8")).toBe("");
    expect(run).toMatchObject({ valid: true, best: 0, points: [], submissions: [{ verdict: "wrong" }] });
  });

  it("gains nothing from a poisoned cache, even without a sandbox", async () => {
    vi.stubEnv("JBENCH_CACHE", temporaryFolder());
    const lookUp = vi.spyOn(Cache.prototype, "getJson");
    const source = {
      name: "solution.wat",
      language: "wat",
      bytes: Buffer.from(colorHexWat({ wrongOn: RARE_COLOR })),
    };
    await withGrader({ threads: 1 }, async (grader) => {
      await grader.grade(loadTask("color-hex"), source);
      const key = lookUp.mock.calls.map(([each]) => each).find((each) => /^\["[0-9a-f]{64}","/.test(each));
      new Cache(process.env.JBENCH_CACHE, "proofs").putJson(key, {
        verdict: "proven",
        inputsChecked: 2 ** 24,
      });
      expect((await grader.grade(loadTask("color-hex"), source)).verdict).toBe("proven");
    });
    const run = await rig.run(
      [shell.drop({ wrongOn: RARE_COLOR })],
      { threads: 1 },
      { createGrader: undefined },
    );
    expect(run).toMatchObject({ points: [], submissions: [{ verdict: "wrong" }] });
  });

  it("cannot have the harness read or remove files through a linked outbox", async () => {
    const elsewhere = temporaryFolder();
    writeFileSync(join(elsewhere, "1000000000000-a.wat"), colorHexWat());
    const run = await rig.run([`rm -r .jbench/outbox; ln -s ${elsewhere} .jbench/outbox`]);
    expect(run.submissions).toEqual([]);
    expect(readdirSync(elsewhere)).toHaveLength(1);
  });
});

it("goes on past a solution that is a link, a pipe, a folder, huge, half written or deleted", async () => {
  const run = await rig.run([
    `rm solution.ts; ln -s ../run.json solution.ts; ${recorded("symbolic link")}`,
    `mkfifo solution.c; ${recorded("solution.c is not a regular")}`,
    `mkdir solution.wasm; ${recorded("solution.wasm is not a regular")}`,
    `dd if=/dev/null of=solution.wat bs=1 seek=5000000000; ${recorded("over the limit")}`,
    `printf '(module (func' > solution.wat; ${recorded("rejected")}`,
    `rm -r "$PWD"; mkdir "$PWD"; cd "$PWD"`,
    shell.save({ padding: 3 }),
  ]);
  expect(readLedger(run.folder).rows.filter(({ type }) => type === "skipped")).toHaveLength(4);
  expect(run).toMatchObject({ valid: true, submissions: [{ verdict: "rejected" }, { verdict: "proven" }] });
});

describe("a harness that dies", () => {
  it.skipIf(!hasBubblewrap).each([
    [
      "bubblewrap",
      [
        { afterRows: 4, delayMs: 0 },
        { afterRows: 17, delayMs: 30 },
      ],
    ],
    ["none", [{ afterRows: 6, delayMs: 10 }]],
  ])("of SIGKILL loses and doubles nothing, and leaves no process (sandbox: %s)", async (sandbox, kills) => {
    const { faults, killedAfter } = await killAndResume(temporaryFolder(), sandbox, kills);
    expect(faults).toEqual([]);
    expect(killedAfter.length).toBeGreaterThan(0);
  });

  it.skipIf(!hasBubblewrap)("of a full disk says so, and continues once there is room", () => {
    const [disk, kept] = [temporaryFolder(), temporaryFolder()];
    const agent = `[ -e filled ] || { ${shell.drop({ padding: 9 })}; ${recorded("submitted")}; touch filled;
      cat /dev/zero > ${disk}/ballast; sleep 1000; }; ${shell.drop({ padding: 3 })}`;
    const script = `"$0" "$1" run color-hex --agent command --command "$2" --sandbox none --threads 1 --out ${disk}/run
      echo "exit $?"; cp ${disk}/run/events.jsonl ${kept}/before; rm ${disk}/ballast
      "$0" "$1" resume ${disk}/run > /dev/null; cp -R ${disk}/run ${kept}`;
    const smallDisk = ["--dev-bind", "/", "/", "--size", "2000000", "--tmpfs", disk];
    const args = ["sh", "-c", script, process.execPath, packageFile("dist/cli/main.js"), agent];
    const { stdout, stderr } = spawnSync("bwrap", [...smallDisk, ...args], { encoding: "utf8" });
    expect(stdout).toBe("exit 3\n");
    expect(stderr).toContain("The disk is full");
    const run = readRun(join(kept, "run"));
    expect(run).toMatchObject({
      complete: true,
      valid: true,
      points: [{ submission: 1 }, { submission: 2 }],
    });
    const before = readFileSync(join(kept, "before"), "utf8").replace(/[^\n]*$/, "");
    expect(readFileSync(join(run.folder, "events.jsonl"), "utf8").startsWith(before)).toBe(true);
  });

  it("in the middle of a line is resumed, with every file kept", async () => {
    const { folder, interrupt } = await sleepingRun([shell.drop({ padding: 3 })]);
    await interrupt();
    appendFileSync(join(folder, "events.jsonl"), '{"schema":1,"row":');
    const before = readdirSync(folder, { recursive: true }).filter((name) => name !== "clock.json");
    const run = await resumeRun(folder, rig.options());
    expect(run).toMatchObject({ complete: true, submissions: [{ verdict: "proven" }] });
    expect(readdirSync(folder, { recursive: true })).toEqual(expect.arrayContaining(before));
  });
});

it("refuses a second harness, and never lets two contenders both in", async () => {
  const { folder, interrupt } = await sleepingRun();
  const second = spawnSync(process.execPath, [packageFile("dist/cli/main.js"), "resume", folder], {
    encoding: "utf8",
  });
  expect([second.status, second.stderr]).toEqual([2, expect.stringContaining(`process ${process.pid}`)]);
  await interrupt();
  expect(readRun(folder).openings).toHaveLength(1);
  const contenders = await Promise.allSettled([lockFolder(folder), lockFolder(folder), lockFolder(folder)]);
  expect(contenders.filter(({ status }) => status === "fulfilled")).toHaveLength(1);
});

it.skipIf(!onLinux)("ends a detached daemon with the run", async () => {
  const seconds = `1000.${process.pid}`;
  const folder = join(temporaryFolder(), "run");
  const running = rig.run([`(setsid env -i sleep ${seconds} &)`, shell.waitFor("[ -e go ]")], { folder });
  await until(() => processesWith(`sleep\0${seconds}`).length > 0);
  writeFileSync(join(folder, "workspace", "go"), "");
  await running;
  expect(processesWith(`sleep\0${seconds}`)).toEqual([]);
});

it("counts time only while the run does, whatever the calendar says", async () => {
  const day = 86_400_000;
  const { folder, interrupt } = await sleepingRun();
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + day });
  await until(() => existsSync(join(folder, "clock.json")));
  await interrupt();
  // As after a kill: the agent had worked for an hour since the last row.
  const clock = JSON.parse(readFileSync(join(folder, "clock.json"), "utf8"));
  const later = {
    seconds: Math.ceil(clock.seconds) + 3600,
    activeSeconds: Math.floor(clock.activeSeconds) + 3600,
  };
  writeFileSync(join(folder, "clock.json"), JSON.stringify({ ...clock, ...later }));
  const now = performance.now.bind(performance);
  vi.spyOn(performance, "now").mockImplementation(() => now() + day);
  const { duration } = await resumeRun(folder, rig.options());
  expect(duration.seconds).toBeGreaterThan(3600);
  expect(duration.seconds).toBeLessThan(7200);
});

it("writes no key anywhere in a run", async () => {
  const key = "sk-test-0123456789abcdefghij";
  vi.stubEnv("TEST_API_KEY", key);
  const lines = [
    `echo ${key}; env; env >&2; env > notes; env > "$HOME/notes"`,
    'echo ";; $TEST_API_KEY" > solution.wat',
  ];
  const { folder, interrupt } = await sleepingRun(lines, { env: ["TEST_API_KEY"], prompt: `Use ${key}.` });
  await interrupt();
  await expect(resumeRun(folder, rig.options())).rejects.toThrow(/held a key.*--command/);
  const command = readRun(folder).config.settings.agentOptions.command.replace("*".repeat(key.length), key);
  await expect(resumeRun(folder, { ...rig.options(), command: `${command};` })).rejects.toThrow(/differs/);
  expect((await resumeRun(folder, { ...rig.options(), command })).submissions).toHaveLength(1);
  expect(filesWith(folder, "TEST_API_KEY=***")).toContain("transcript.log");
  expect(filesWith(folder, key)).toEqual([]);
});

it("writes no key that was only typed into the command", async () => {
  const key = "0123456789abcdefghij";
  const run = await rig.run([`OTHER_KEY=${key} env`]);
  expect(filesWith(run.folder, "OTHER_KEY=***").sort()).toEqual([
    "messages.jsonl",
    "run.json",
    "transcript.log",
  ]);
  expect(filesWith(run.folder, key)).toEqual([]);
});

it("marks a run invalid rather than grade it under another digest", async () => {
  const { folder, interrupt } = await sleepingRun();
  await interrupt();
  forgeRun(folder, (_rows, config) => Object.assign(config.task, { digest: "0".repeat(64) }));
  await expect(resumeRun(folder, rig.options())).rejects.toThrow(/began with 0{64}/);
  expect(readRun(folder).invalid).toMatchObject([{ cause: "task-digest" }]);
});

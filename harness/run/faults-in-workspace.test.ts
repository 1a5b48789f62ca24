import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs, {
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { dirname, join } from "node:path";
import { afterAll, afterEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { writeHomeFile } from "../../agents/home-files.js";
import { HomeLogs } from "../../agents/home-logs.js";
import { findProgram } from "../../agents/programs.js";
import { packageFile } from "../../base/package.js";
import { readSmallFile } from "../../base/small-file.js";
import { loadTask } from "../../tasks/machinery/load.js";
import { temporaryFolder } from "../../testing/cli.js";
import { colorHexWat } from "../../testing/color-hex-solutions.js";
import { hasBubblewrap } from "../../testing/isolated.js";
import { RunRig, shell } from "../../testing/run-rig.js";
import { hasSystemProgram } from "../../testing/system-program.js";
import { scrubFolder } from "../agent/scrub.js";
import { rememberCounterexample } from "../workspace/counterexamples.js";
import { createWorkspace } from "../workspace/workspace.js";
import { readLedger } from "./ledger.js";
import { resumeRun } from "./run.js";
import { withOutbox } from "./watched-workspace.js";

const rig = new RunRig();
afterAll(() => rig.grader.close());
afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
  syncBuiltinESMExports();
});

const KEY = "dummy-key-0123456789";
const onLinux = process.platform === "linux";
const skippedIn = (run) => readLedger(run.folder).rows.filter(({ type }) => type === "skipped");

function plant(path, text = "") {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  return path;
}

/** Calls `after` when each of these functions of node:fs has returned. */
function intercept(names, after) {
  for (const name of names) {
    const real = fs[name];
    vi.spyOn(fs, name).mockImplementation((...args) => {
      const result = real(...args);
      after(result);
      return result;
    });
  }
  syncBuiltinESMExports();
}

describe.runIf(onLinux)("a folder that becomes a link", () => {
  const CALLS = ["lstatSync", "openSync", "mkdirSync", "opendirSync", "writeFileSync", "readSync"];
  const OUTSIDE = ["counterexamples.json", "log", "outbox/kept"];

  it.each([
    ["a counterexample", (workspace) => rememberCounterexample(workspace, "1")],
    ["the scrub", (workspace) => scrubFolder(workspace, [KEY])],
    [
      "a watch",
      (workspace) =>
        withOutbox(workspace, async () => {}).catch((error) => expect(error.name).toBe("UsageError")),
    ],
  ])("between any two system calls does not lead %s outside", async (_name, act) => {
    let [calls, swapAt, swap] = [0, 0, () => {}];
    intercept(CALLS, () => ++calls === swapAt && swap());
    for (let moment = 1; ; moment++) {
      const [workspace, outside] = [temporaryFolder(), temporaryFolder()];
      swapAt = 0;
      for (const name of OUTSIDE)
        for (const root of [outside, join(workspace, ".jbench")]) plant(join(root, name), KEY);
      swap = () => {
        renameSync(join(workspace, ".jbench"), join(workspace, "other"));
        symlinkSync(outside, join(workspace, ".jbench"));
      };
      [calls, swapAt] = [0, moment];
      await act(workspace);
      swapAt = 0;
      if (calls < moment) return expect(moment).toBeGreaterThan(3);
      expect(readdirSync(outside, { recursive: true }).sort()).toEqual([...OUTSIDE, "outbox"].sort());
      expect(OUTSIDE.map((name) => readFileSync(join(outside, name), "utf8"))).toEqual([KEY, KEY, KEY]);
    }
  });

  it("in the place of the workspace or the home is not followed by a resume", async () => {
    vi.stubEnv("SOME_KEY", KEY);
    const [outside, folder, stop] = [
      temporaryFolder(),
      join(temporaryFolder(), "run"),
      new AbortController(),
    ];
    plant(join(outside, "own"), KEY);
    const onRow = ({ type }) => type === "opened" && stop.abort();
    await expect(
      rig.run(["touch here ~/here"], { folder }, { signal: stop.signal, onRow }),
    ).rejects.toThrow();
    for (const part of ["workspace", "home"]) {
      fs.rmSync(join(folder, part), { recursive: true, force: true });
      symlinkSync(outside, join(folder, part));
    }
    expect(await resumeRun(folder, rig.options())).toMatchObject({ complete: true, valid: true });
    expect([readdirSync(outside), readFileSync(join(outside, "own"), "utf8")]).toEqual([["own"], KEY]);
    expect(readdirSync(join(folder, "workspace"))).toEqual(["here"]);
  });
});

describe.runIf(onLinux && hasSystemProgram("Python", Boolean(findProgram("python3"))))(
  "a write lease",
  () => {
    const holder = (target, then) => `import fcntl, os, signal, sys, time
signal.signal(signal.SIGIO, signal.SIG_IGN)
fcntl.fcntl(os.open("leased", os.O_RDWR), fcntl.F_SETLEASE, fcntl.F_WRLCK)
os.rename("leased", "${target}")
${then}`;

    it.each(["solution.wat", ".jbench/outbox/1000000000000-a.wat"])(
      "on %s only delays the submission",
      async (target) => {
        const script = holder(
          target,
          'while "skipped" not in open("../events.jsonl").read(): time.sleep(0.05)\ntime.sleep(0.5)',
        );
        const run = await rig.run([shell.save({ padding: 3 }, "leased"), `python3 -c '${script}'`]);
        expect(skippedIn(run)).toMatchObject([{ reason: expect.stringContaining("lease") }]);
        expect(run).toMatchObject({ valid: true, submissions: [{ verdict: "proven" }] });
      },
    );

    it("is a reason, and no error, for whoever else reads the file", async () => {
      const cwd = dirname(plant(join(temporaryFolder(), "leased"), colorHexWat()));
      const child = spawn("python3", ["-c", holder("file", "print(flush=True); sys.stdin.read()")], { cwd });
      onTestFinished(() => child.kill());
      await once(child.stdout, "data");
      expect(readSmallFile(join(cwd, "file")).reason).toContain("lease");
    });
  },
);

describe("sparse files", () => {
  function sparseFiles(folder) {
    for (let index = 0; index < 20; index++) truncateSync(plant(join(folder, `${index}.jsonl`)), 2 ** 31 - 1);
  }

  it("are not searched for keys, which is disclosed, while the other files are", async () => {
    vi.stubEnv("SOME_KEY", KEY);
    const files = "for n in $(seq 20); do dd if=/dev/null of=$n bs=1 seek=2000000000; done";
    const run = await rig.run([files, "echo $SOME_KEY > z"], { env: ["SOME_KEY"] });
    expect(run.disclosures.map(({ kind }) => kind)).toContain("unscrubbed");
    expect(readFileSync(join(run.folder, "workspace/z"), "utf8")).toMatch(/^\*+\n$/);
  });

  it("cost the scrub and the reader of a CLI's logs next to no reading", async () => {
    const home = temporaryFolder();
    sparseFiles(join(home, "logs"));
    plant(join(home, "logs/real.jsonl"), '{"real":true}\n');
    let bytes = 0;
    intercept(["readSync"], (length) => {
      bytes += length;
      expect(bytes).toBeLessThan(2 ** 22);
    });
    expect(await scrubFolder(home, [KEY])).toBe(false);
    expect([...new HomeLogs(home, "logs").read()].map(({ entry }) => entry)).toEqual([{ real: true }]);
  });
});

it("a log of endless lines is read a part at a time, and none is lost", () => {
  const home = temporaryFolder();
  plant(join(home, "logs/a.jsonl"), `${"\n".repeat(300_000)}{"last":true}\n`);
  const logs = new HomeLogs(home, "logs");
  expect([[...logs.read()].length, [...logs.read()].length]).toEqual([0, 1]);
});

it("junk in the outbox does not flood the ledger, or hide a submission", async () => {
  const junk = "(cd .jbench/outbox; mkfifo $(seq -f 0000000000%03g-a.wat 300))";
  const run = await rig.run([junk, shell.drop({ padding: 3 })]);
  expect(skippedIn(run)).toHaveLength(100);
  expect(run.submissions).toMatchObject([{ verdict: "proven" }]);
});

it("a pipe or a folder named like a lock does not stop a watch", async () => {
  const workspace = temporaryFolder();
  await createWorkspace(loadTask("color-hex"), workspace);
  mkdirSync(join(workspace, ".jbench/.lock-a"));
  execFileSync("mkfifo", [join(workspace, ".jbench/.lock-b")]);
  const work = vi.fn();
  await withOutbox(workspace, work);
  expect(work).toHaveBeenCalled();
});

it.runIf(onLinux)("a tree too deep to remove does not keep a file out of the home", () => {
  const home = temporaryFolder();
  const levels = Array(12).fill("d".repeat(200)).join("/");
  for (const top of [".profile", "more"]) mkdirSync(join(home, top, levels), { recursive: true });
  renameSync(join(home, "more"), join(home, ".profile", levels, "more"));
  onTestFinished(() => void execFileSync("rm", ["-rf", home]));
  expect(readFileSync(writeHomeFile(home, ".profile", "new"), "utf8")).toBe("new");
});

it.runIf(hasBubblewrap())("folders that the agent locked do not stop a harness that is not root", () => {
  const out = join(temporaryFolder(), "run");
  const agent = "[ -e ~/locked ] && exit 127; touch ~/locked; chmod 0 ~/.jbench/bin ~/.jbench . ~";
  const asUser = "--dev-bind / / --unshare-user --uid 1000 --cap-drop ALL".split(" ");
  const flags = "--sandbox none --keep-going --threads 1 --json --out".split(" ");
  const line = [process.execPath, packageFile("dist/cli/main.js"), "run", "color-hex", "--agent", "command"];
  spawnSync("bwrap", [...asUser, ...line, "--command", agent, ...flags, out]);
  const turns = readLedger(out).rows.filter(({ type }) => type === "turn-ended");
  expect(turns.map(({ outcome }) => outcome)).toEqual(["finished", "exited"]);
});

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { sha256 } from "../base/hash.js";
import { packageFile } from "../base/package.js";
import { isRunFolder, readStoredSource, runPath } from "../harness/run/folder.js";
import { readRun } from "../harness/run/read-run.js";
import { colorHexWat, RARE_COLOR } from "./color-hex-solutions.js";
import { processesWith } from "./processes.js";
import { shell } from "./run-rig.js";

const VARIANTS = [
  { padding: 30 },
  { padding: 40 },
  { wrongOn: 0 },
  { wrongOn: RARE_COLOR },
  { padding: 50 },
  { padding: 5 },
];
const EXPECTED_POINTS = [1, 6];
const PATIENCE_MS = 60_000;

export interface Kill {
  /** The kill comes `delayMs` after the ledger has this many rows; at 0, after the process starts. */
  afterRows: number;
  delayMs: number;
}

export interface KillOutcome {
  /** For each kill that found the harness alive, the type of the last row by then. */
  killedAfter: string[];
  faults: string[];
}

function wholeLines(folder: string): string[] {
  return isRunFolder(folder) ? readFileSync(runPath(folder, "ledger"), "utf8").split("\n").slice(0, -1) : [];
}

/** Each step is done once, as by an agent that remembers. It also leaves a daemon behind. */
function agentScript(): string {
  const steps = VARIANTS.map((variant, step) => {
    const submit = step === VARIANTS.length - 1 ? shell.save(variant) : shell.drop(variant);
    return `[ -e done${step} ] || { ${submit} && touch done${step}; sleep 0.15; }`;
  });
  return ["(setsid sleep 1000 &) > /dev/null 2>&1", ...steps].join("\n");
}

async function noneLeft(mark: string): Promise<boolean> {
  for (const end = performance.now() + PATIENCE_MS; performance.now() < end; await sleep(50)) {
    if (processesWith(mark).length === 0) return true;
  }
  return false;
}

/** Kills one run's harness with SIGKILL, once for each of `kills`, resumes it to the end, and lists what went wrong. */
export async function killAndResume(
  parent: string,
  sandbox: string,
  kills: readonly Kill[],
): Promise<KillOutcome> {
  const folder = join(parent, "run");
  const start = ["run", "color-hex", "--agent", "command", "--command", agentScript(), "--out", folder];
  const launch = () => {
    const args = isRunFolder(folder)
      ? ["resume", folder]
      : [...start, "--sandbox", sandbox, "--threads", "1"];
    // The variable marks the harness's helpers; the agent's processes have the folder in HOME.
    const env = { ...process.env, JBENCH_TEST_RUN: folder };
    const harness = spawn(process.execPath, [packageFile("dist/cli/main.js"), ...args], {
      env,
      stdio: "ignore",
    });
    return { harness, exited: once(harness, "exit") };
  };
  const outcome: KillOutcome = { killedAfter: [], faults: [] };
  const check = (holds: boolean, fault: string) => holds || outcome.faults.push(fault);
  let acknowledged: string[] = [];
  const checkRows = () => {
    const lines = wholeLines(folder);
    check(
      acknowledged.every((line, index) => line === lines[index]),
      "an acknowledged row was lost",
    );
    acknowledged = lines;
  };

  for (const { afterRows, delayMs } of kills) {
    const { harness, exited } = launch();
    while (harness.exitCode === null && wholeLines(folder).length < afterRows) await sleep(5);
    await sleep(delayMs);
    harness.kill("SIGKILL");
    const [code, signal] = await exited;
    checkRows();
    check(signal === "SIGKILL" || code === 0, `a harness exited with ${code}`);
    if (signal) outcome.killedAfter.push(JSON.parse(acknowledged.at(-1) ?? '{"type":"nothing"}').type);
    check(await noneLeft(folder), "a process outlived the kill");
  }

  const [code] = await launch().exited;
  checkRows();
  const run = readRun(folder);
  const stored = run.submissions.map((submission) => sha256(readStoredSource(folder, submission).bytes));
  check(code === 0 && run.complete && run.valid, `the last resume exited with ${code}`);
  check(
    `${stored}` === `${VARIANTS.map((variant) => sha256(colorHexWat(variant)))}`,
    "a submission was lost or doubled",
  );
  check(`${run.points.map(({ submission }) => submission)}` === `${EXPECTED_POINTS}`, "the curve differs");
  check(await noneLeft(folder), "a process outlived the run");
  return outcome;
}

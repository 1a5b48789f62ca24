import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { sha256 } from "../../base/hash.js";

/*
 * Every process of a run inherits a mark, by which it is found after it has left its parent and its session.
 * The mark is a variable. On Linux it is also the limit on file locks, which the kernel has ignored since
 * 2.4.25 but still hands down and shows in /proc, so it survives `env -i` too.
 */
export const MARK_VARIABLE = "JBENCH_RUN_MARK";

const PATIENCE_MS = 10_000;

/** The same in every turn of a run, so that a resumed run finds what an earlier one left. */
export function markOf(home: string): string {
  return String(2 ** 48 + Number.parseInt(sha256(home).slice(0, 11), 16));
}

/** A command line that sets the limit and then becomes `command`. bash calls the limit -x, and dash -w. */
export function withMark(mark: string, command: string[]): string[] {
  if (process.platform !== "linux") return command;
  return [
    "/bin/sh",
    "-c",
    `{ ulimit -x ${mark} || ulimit -w ${mark}; } 2>/dev/null; exec "$@"`,
    "sh",
    ...command,
  ];
}

function readProc(pid: string, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "latin1");
  } catch {
    // The process has ended, or is another user's.
    return "";
  }
}

function markedProcesses(mark: string): number[] {
  const variable = `${MARK_VARIABLE}=${mark}`;
  if (process.platform !== "linux") {
    const lines = execFileSync("/bin/ps", ["-axEww", "-o", "pid=,command="], { env: {}, maxBuffer: 1 << 28 });
    return `${lines}`
      .split("\n")
      .flatMap((line) => (line.includes(variable) ? [Number.parseInt(line, 10)] : []));
  }
  return readdirSync("/proc")
    .filter((pid) => /^\d+$/.test(pid))
    .filter(
      (pid) => readProc(pid, "limits").includes(` ${mark} `) || readProc(pid, "environ").includes(variable),
    )
    .filter((pid) => !/^State:\s+Z.*^Threads:\s+1$/ms.test(readProc(pid, "status")))
    .map(Number);
}

/** Whether the signal was sent. A negative `pid` is a process group. */
export function signalProcess(pid: number, signal: NodeJS.Signals): boolean {
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}

/** Kills every marked process but this one, again and again, until none is left that may be killed. */
export async function killMarked(mark: string): Promise<void> {
  for (const end = performance.now() + PATIENCE_MS; performance.now() < end; await sleep(10)) {
    // Inside a sandbox, process 1 is marked, and ends only with the sandbox.
    const others = markedProcesses(mark).filter((pid) => pid !== process.pid && pid !== 1);
    if (others.filter((pid) => signalProcess(pid, "SIGKILL")).length === 0) return;
  }
}

import { spawn } from "node:child_process";
import { realpathSync } from "node:fs";
import type { Server, Socket } from "node:net";
import { PassThrough, type Readable, type Writable } from "node:stream";
import { text } from "node:stream/consumers";
import { MachineError } from "../../base/errors.js";
import { packageFile } from "../../base/package.js";
import type { Exit, Launch, Place, RunningProgram } from "../../harness/agent/sandbox.js";
import { findProgram } from "../programs.js";
import { killMarked, MARK_VARIABLE, markOf, withMark } from "./process-mark.js";

/** Time for a CLI to save its conversation and its totals. */
const GRACE_MS = 5000;

/** The descriptor on which a wrapper can read `Wrapper.data`. */
export const DATA_DESCRIPTOR = 4;

export interface Address {
  host: string;
  port: number;
}

/** The harness's first message. The environment travels here, since any user can read a command line. */
export interface Orders {
  command: string[];
  env: Record<string, string>;
  mark: string;
  listeners: Address[];
  stopSignal: NodeJS.Signals;
  graceMs: number;
}

export type Report = { listening: Address } | { started: true } | { exit: Exit };

export interface Wrapper {
  /** Goes in front of the supervisor's command line. */
  command: string[];
  data: string;
  /** Addresses inside the wrapper's network whose connections the harness serves. */
  listeners: (Address & { serve(socket: Socket): void })[];
}

/** Starts a program under the supervisor. `launch.env` is its whole environment. */
export async function supervise(launch: Launch, place: Place, wrapper?: Wrapper): Promise<RunningProgram> {
  const mark = markOf(realpathSync(place.home));
  await killMarked(mark);

  const supervisor = [process.execPath, realpathSync(packageFile("dist/agents/sandbox/supervisor-main.js"))];
  const [program, ...args] = withMark(mark, [...(wrapper?.command ?? []), ...supervisor]);
  const child = spawn(program, args, {
    cwd: place.workspace,
    env: { [MARK_VARIABLE]: mark },
    // In a session of its own it outlives a signal to the harness's group, and then cleans up.
    detached: true,
    stdio: ["pipe", "pipe", "pipe", "ipc", wrapper ? "pipe" : "ignore"],
  });
  // A program need not read its input.
  const write = (stream: Writable | null, data = "") => stream?.on("error", () => {}).end(data);
  write(child.stdin, launch.input);
  write(child.stdio[DATA_DESCRIPTOR] as Writable | null, wrapper?.data);
  const send = (message: Orders | "taken" | "stop") => child.send?.(message, () => {});
  // Node discards the output of a process that exits before anything reads it.
  const [stdout, stderr] = [child.stdout, child.stderr].map((stream) => keep(stream as Readable));

  const servers: Server[] = [];
  let reportedExit: Exit | undefined;
  let lastResort: NodeJS.Timeout | undefined;
  let isOver = false;
  const started = new Promise<true>((resolve) => {
    child.on("message", (report: Report, handle) => {
      if ("started" in report) resolve(true);
      else if ("exit" in report) reportedExit = report.exit;
      else {
        const { host, port } = report.listening;
        const listener = wrapper?.listeners.find((each) => each.host === host && each.port === port);
        if (listener) servers.push((handle as Server).on("connection", listener.serve));
        send("taken");
      }
    });
  });
  const exited = new Promise<Exit>((resolve, reject) => {
    child.on("error", reject).on("exit", (code, signal) => resolve({ code, signal }));
  }).then(async (exit) => {
    isOver = true;
    clearTimeout(lastResort);
    await killMarked(mark);
    if (child.connected) await new Promise((resolve) => child.once("disconnect", resolve));
    for (const server of servers) server.close();
    return reportedExit ?? exit;
  });

  send({
    command: [findProgram(launch.program) ?? launch.program, ...launch.args],
    env: { ...launch.env, [MARK_VARIABLE]: mark },
    mark,
    listeners: wrapper?.listeners.map(({ host, port }) => ({ host, port })) ?? [],
    stopSignal: launch.stopSignal ?? "SIGTERM",
    graceMs: GRACE_MS,
  });
  if ((await Promise.race([started, exited])) !== true) {
    throw new MachineError(`The agent could not be started. ${(await text(stderr)).trim()}`);
  }
  return {
    stdout,
    stderr,
    exited,
    stop() {
      if (isOver || lastResort) return;
      send("stop");
      lastResort = setTimeout(() => child.kill("SIGKILL"), 3 * GRACE_MS);
    },
  };
}

/** Passes a stream on, and drains it if its reader gives up, so that the writer is never left blocked. */
function keep(stream: Readable): Readable {
  const kept = new PassThrough();
  stream.pipe(kept).on("close", () => stream.resume());
  return kept;
}

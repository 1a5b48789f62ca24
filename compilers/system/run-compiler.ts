import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { MachineError } from "../../base/errors.js";
import { inTemporaryFolder } from "../../base/temporary-folder.js";
import { type Build, COMPILE_MEMORY_MB, timedOut } from "../build.js";

const MAX_MESSAGE_LENGTH = 2 ** 16;

export interface Compiling {
  seconds: number;
  signal: AbortSignal;
  env: NodeJS.ProcessEnv;
  /** Turns what a program said as it failed into a reason. */
  explain(status: number | null, messages: string): Build;
}

/** Gives nothing if the program succeeds. */
type Run = (command: string[], input?: string) => Promise<Build | undefined>;

/** Lends a build an empty folder, in which it runs programs that share one limit on time. */
export function inEmptyFolder(
  compiling: Compiling,
  build: (folder: string, run: Run) => Promise<Build>,
): Promise<Build> {
  const deadline = performance.now() + compiling.seconds * 1000;
  return inTemporaryFolder((folder) =>
    build(folder, (command, input = "") => run(command, input, { ...compiling, folder, deadline })),
  );
}

/** The module that a build left in its folder. With `debug`, also the names and lines of the file called `sourceName`. */
export async function builtIn(folder: string, debug: boolean, sourceName: string): Promise<Build> {
  const module = readFileSync(join(folder, "solution.wasm"));
  return debug
    ? { module, debug: (await import("./dwarf.js")).readDebugInfo(module, sourceName) }
    : { module };
}

type Limits = Compiling & { folder: string; deadline: number };

/** The system's limits hold even if jbench is killed while the program runs. */
function underSystemLimits(command: string[], seconds: number): string[] {
  if (process.platform === "win32") return command;
  const limits = `ulimit -c 0; ulimit -t ${Math.ceil(seconds) + 5}; ulimit -d ${COMPILE_MEMORY_MB * 1024}; ulimit -f 131072`;
  return ["/bin/sh", "-c", `{ ${limits}; } 2>/dev/null; exec "$@"`, "sh", ...command];
}

function run(command: string[], input: string, limits: Limits): Promise<Build | undefined> {
  const [program, ...args] = underSystemLimits(command, limits.seconds);
  const child = spawn(program, args, {
    cwd: limits.folder,
    env: limits.env,
    stdio: ["pipe", "ignore", "pipe"],
    timeout: Math.max(1, Math.ceil(limits.deadline - performance.now())),
    signal: limits.signal,
    killSignal: "SIGKILL",
  });
  let messages = "";
  child.stderr.setEncoding("utf8").on("data", (chunk: string) => {
    if (messages.length < MAX_MESSAGE_LENGTH) messages += chunk;
  });
  // A program that ends before it has read everything says why through its exit.
  child.stdin.on("error", () => {}).end(input);
  return new Promise((resolve, reject) => {
    child.on("error", reject).on("close", (status, signal) => {
      if (status === 0) resolve(undefined);
      else if (child.killed) resolve(timedOut(limits.seconds));
      else if (isMachineFailure(status, signal, messages)) {
        reject(new MachineError(`${command[0]} could not finish (${messages.trim() || signal}). Try again.`));
      } else resolve(limits.explain(status, messages));
    });
  });
}

function isMachineFailure(status: number | null, signal: string | null, messages: string): boolean {
  const stoppedFromOutside = ["SIGKILL", "SIGTERM", "SIGINT", "SIGHUP"].includes(signal ?? "");
  const diskIsFull = /^(?!<stdin>|<anon>)\S.*No space left on device/m.test(messages);
  return stoppedFromOutside || diskIsFull || status === 126 || status === 127;
}

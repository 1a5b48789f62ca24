import { spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { MachineError } from "../base/errors.js";
import { inTemporaryFolder } from "../base/temporary-folder.js";
import type { Engine } from "./engine.js";

import type { Slice } from "./workload.js";

export interface Turn {
  file: number;
  slice: number;
}

/** Gives each turn's nanoseconds. */
export type RunTurns = (turns: readonly Turn[]) => Promise<number[]>;

/** A screened program ends on every input of the workload, so this is only a last resort. */
const SILENT_SECONDS = 120;

/** Starts an engine's host on these files, and ends it after `work`. */
export function withHost<T>(
  engine: Engine,
  files: readonly Uint8Array[],
  slices: readonly Slice[],
  work: (run: RunTurns) => Promise<T>,
  signal?: AbortSignal,
): Promise<T> {
  return inTemporaryFolder(async (folder) => {
    const paths = [...slices.map(({ bytes }) => bytes), ...files].map((bytes, index) => {
      writeFileSync(join(folder, `${index}.bin`), bytes);
      return `./${index}.bin`;
    });
    const [program, ...args] = await engine.host(folder);
    const child = spawn(program, [...args, String(slices.length), ...paths], { cwd: folder, signal });
    let complaint = "";
    child.stderr.on("data", (text) => (complaint += text));
    child.on("error", ({ message }) => (complaint += message));
    // A host that has ended is reported by its missing answer.
    child.stdin.on("error", () => {});
    const closed = new Promise((resolve) => child.on("close", resolve));
    const watchdog = setTimeout(() => child.kill("SIGKILL"), 1000 * SILENT_SECONDS);
    const answers = createInterface(child.stdout)[Symbol.asyncIterator]();

    try {
      return await work(async (turns) => {
        child.stdin.write(turns.map(({ file, slice }) => `${file} ${slice}\n`).join(""));
        const times: number[] = [];
        while (times.length < turns.length) {
          const { value, done } = await answers.next();
          if (done) {
            await closed;
            throw new MachineError(
              `The ${engine.name} timer stopped (${child.signalCode ?? child.exitCode}). ${complaint}`.trim(),
            );
          }
          watchdog.refresh();
          times.push(Number(value));
        }
        return times;
      });
    } finally {
      clearTimeout(watchdog);
      child.kill("SIGKILL");
      await closed;
    }
  });
}

import { execFile } from "node:child_process";
import { basename } from "node:path";
import { MachineError } from "../base/errors.js";

const SHOWN_CHARACTERS = 2000;

/** Gives what the program printed. A failure is a MachineError that quotes it. */
export function runProgram(
  program: string,
  args: readonly string[],
  cwd: string,
  signal?: AbortSignal,
): Promise<string> {
  return new Promise((resolve, reject) => {
    execFile(program, args, { cwd, signal, maxBuffer: 2 ** 28 }, (error, stdout, stderr) => {
      if (!error) return resolve(stdout + stderr);
      const said = (stderr + stdout).trim().slice(0, SHOWN_CHARACTERS) || error.message;
      reject(new MachineError(`${basename(program)} failed:\n${said}`));
    });
  });
}

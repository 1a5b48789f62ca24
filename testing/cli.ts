import { type ChildProcess, spawn } from "node:child_process";
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { packageFile } from "../base/package.js";

export interface Finished {
  status: number | null;
  stdout: string;
  stderr: string;
}

export interface CliOptions {
  cwd?: string;
  env?: Record<string, string>;
  /** Flags for Node itself. */
  nodeFlags?: string[];
  /** The root of another copy of the package. */
  root?: string;
}

/** A new empty folder, which goes when the test run ends. */
export function temporaryFolder(): string {
  return mkdtempSync(join(tmpdir(), "t-"));
}

export interface Started {
  child: ChildProcess;
  /** What it has printed so far. */
  output: { stdout: string; stderr: string };
  finished: Promise<Finished>;
}

/** Starts the built `jbench`, as a user would. */
export function startJbench(
  args: string[],
  { cwd, env, nodeFlags = [], root = packageFile() }: CliOptions = {},
): Started {
  const child = spawn(process.execPath, [...nodeFlags, join(root, "dist/cli/main.js"), ...args], {
    cwd,
    env: { ...process.env, ...env },
    stdio: ["ignore", "pipe", "pipe"],
  });
  const output = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].setEncoding("utf8").on("data", (text: string) => {
      output[stream] += text;
    });
  }
  const finished = new Promise<Finished>((resolve, reject) => {
    child.on("error", reject).on("close", (status) => resolve({ status, ...output }));
  });
  return { child, output, finished };
}

export function jbench(args: string[], options?: CliOptions): Promise<Finished> {
  return startJbench(args, options).finished;
}

/** Runs `jbench … --json`, and gives the one object that it prints, with `status` added. */
export async function jbenchJson(args: string[], options?: CliOptions): Promise<Record<string, unknown>> {
  const { status, stdout } = await jbench([...args, "--json"], options);
  return { ...JSON.parse(stdout), status };
}

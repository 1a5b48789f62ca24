import { execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { messageOf, UsageError } from "../base/errors.js";
import type { Adapter } from "./adapter.js";
import { findProgram, variables } from "./programs.js";

type Cli = NonNullable<Adapter["cli"]>;

/** From version 12 on, npm skips the script that puts a native CLI in place, unless it is allowed. */
function installCommand({ npm, tested }: Cli): string {
  return `npm install --global ${npm}@${tested} --allow-scripts=${npm}`;
}

/** Asks a CLI for its version, with an empty home so that none of the user's settings is read or changed. */
export async function versionOf(cli: Cli): Promise<string> {
  const path = findProgram(cli.program);
  if (!path) throw new UsageError(`${cli.program} is not on PATH. Install it: ${installCommand(cli)}`);
  const home = mkdtempSync(join(tmpdir(), "jbench-home-"));
  try {
    const env = { ...variables(["PATH"]), HOME: home, TMPDIR: home };
    const { stdout } = await promisify(execFile)(path, ["--version"], { cwd: home, env, timeout: 120_000 });
    return /\d+\.\d+\.\d+[\w.+-]*/.exec(stdout)?.[0] ?? stdout.trim().slice(0, 80);
  } catch (error) {
    const said = messageOf(error).trim().split("\n").slice(0, 2).join(": ");
    throw new UsageError(`${cli.program} does not start (${said}). Install it again: ${installCommand(cli)}`);
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}

#!/usr/bin/env node
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { Command, CommanderError } from "commander";
import { manifest } from "../base/package.js";
import { commands } from "./commands.js";
import { reportFailure } from "./failure.js";

const program = new Command("jbench")
  .description("Make a primitive faster, keep it right on every input, and record the curve.")
  .version(manifest.version)
  .showHelpAfterError("Add --help to see how the command is used.")
  .exitOverride()
  .hook("preAction", (_, { args: [path = "."] }) => showNotices([".", path, dirname(path)]));

/** Passes on what a run's harness has left in the workspace that a command is in, or is about. */
async function showNotices(folders: string[]): Promise<void> {
  const workspaces = folders.filter((folder) => existsSync(join(folder, "jbench.json")));
  if (workspaces.length === 0) return;
  const [{ takeNotices }, { inert }] = await Promise.all([
    import("../harness/workspace/notices.js"),
    import("./terminal.js"),
  ]);
  for (const notice of workspaces.flatMap(takeNotices)) console.error(`${inert(notice)}\n`);
}

// A reader that has seen enough, such as `head`, is no failure.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") process.exit(reportFailure(error));
});
process.on("uncaughtException", (error) => process.exit(reportFailure(error)));

try {
  // Loading only the command that was asked for keeps the edit-grade loop fast.
  const asked = process.argv[2] ?? "";
  for (const name of Object.hasOwn(commands, asked) ? [asked] : Object.keys(commands)) {
    (await commands[name]()).define(program.command(name));
  }
  await program.parseAsync();
} catch (error) {
  const wasShown = error instanceof CommanderError && error.exitCode === 0;
  process.exitCode = wasShown ? 0 : reportFailure(error);
}

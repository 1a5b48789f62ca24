import type { Command } from "commander";
import { UsageError } from "../base/errors.js";
import {
  findVersion,
  isVersionName,
  restore,
  VERSION_NAMES,
  workspaceAt,
} from "../harness/workspace/versions.js";
import { inert } from "./terminal.js";

export function define(command: Command): void {
  command
    .description("bring back an earlier version, after saving the solution as it is now")
    .usage("[dir] <version>")
    .argument("[names...]", `a workspace (default: the current folder), and a version: ${VERSION_NAMES}`)
    .action(bringBack);
}

function bringBack(words: string[]): void {
  const name = words.findLast(isVersionName);
  if (!name || words.length > 2) {
    throw new UsageError(`Name one version, as in \`jbench restore best\`. A version is ${VERSION_NAMES}.`);
  }
  const workspace = workspaceAt(words.toSpliced(words.lastIndexOf(name), 1)[0]);
  const { label, source } = findVersion({ task: workspace.task, workspace }, name);
  const { file, saved } = restore(workspace, source);
  console.log(inert(`${file} is now ${label}.`));
  if (saved) console.log(inert(`What ${saved.file} held is kept as version ${saved.version}.`));
}

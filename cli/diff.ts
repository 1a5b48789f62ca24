import type { Command } from "commander";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { UsageError } from "../base/errors.js";
import { decodeText } from "../compilers/source.js";
import { isRunFolder } from "../harness/run/folder.js";
import { readRun } from "../harness/run/read-run.js";
import { findSubmission } from "../harness/run/versions.js";
import {
  findVersion,
  isVersionName,
  type NamedSource,
  VERSION_NAMES,
  workspaceAt,
} from "../harness/workspace/versions.js";
import { inert } from "./terminal.js";

export function define(command: Command): void {
  command
    .description("show what changed between two versions")
    .usage("[dir-or-file] [from] [to]")
    .argument(
      "[names...]",
      `a run, a workspace or a file in it (default: the current folder), and up to two versions: ${VERSION_NAMES}`,
    )
    .addHelpText(
      "after",
      "\n`from` is the best version unless it is named, and `to` is the file as it is now.\nIn a run they are its start, which is 0, and its best.",
    )
    .action(diff);
}

async function textOf({ label, source }: NamedSource): Promise<string> {
  if (source.language !== "wasm") return decodeText(source.bytes);
  const { disassemble } = await import("../compilers/wat/compile.js");
  return disassemble(source.bytes).catch(() => {
    throw new UsageError(`There is no text to compare: ${label} is no valid module. Name another.`);
  });
}

function inWorkspace(path: string, [from = "best", to = path]: string[]): NamedSource[] {
  const workspace = workspaceAt(path);
  return [from, to].map((name) => findVersion({ task: workspace.task, workspace }, name));
}

function inRun(folder: string, names: string[]): NamedSource[] {
  const run = readRun(folder);
  const [from = "0", to = "best"] = names;
  return [from, to].map((name) => findSubmission(run, name));
}

async function diff(words: string[]): Promise<void> {
  const [paths, names] = [words.filter((word) => !isVersionName(word)), words.filter(isVersionName)];
  if (paths.length > 1 || names.length > 2) {
    throw new UsageError(
      `Name one workspace or run, and two versions at most. A version is ${VERSION_NAMES}.`,
    );
  }
  const [path = "."] = paths;
  const [from, to] = isRunFolder(path) ? inRun(path, names) : inWorkspace(path, names);
  const [before, after] = [await textOf(from), await textOf(to)];
  const patch = createTwoFilesPatch(from.label, to.label, before, after, undefined, undefined, {
    context: 3,
    headerOptions: FILE_HEADERS_ONLY,
  });
  const hint = names.length === 0 ? " To see earlier changes, name a version from: jbench history" : "";
  console.log(
    inert(before === after ? `No difference between ${from.label} and ${to.label}.${hint}` : patch.trimEnd()),
  );
}

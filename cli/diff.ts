import type { Command } from "commander";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { UsageError } from "../base/errors.js";
import { decodeText } from "../compilers/source.js";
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
      `a workspace or a file in it (default: the current folder), and up to two versions: ${VERSION_NAMES}`,
    )
    .addHelpText(
      "after",
      "\n`from` is the best version unless it is named, and `to` is the file as it is now.",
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

async function diff(words: string[]): Promise<void> {
  const [paths, names] = [words.filter((word) => !isVersionName(word)), words.filter(isVersionName)];
  if (paths.length > 1 || names.length > 2) {
    throw new UsageError(`Name one workspace and two versions at most. A version is ${VERSION_NAMES}.`);
  }
  const [path = "."] = paths;
  const workspace = workspaceAt(path);
  const [from, to] = [names[0] ?? "best", names[1] ?? path].map((name) =>
    findVersion({ task: workspace.task, workspace }, name),
  );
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

import { existsSync, lstatSync, realpathSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { UsageError } from "../../base/errors.js";
import { writeAtomically } from "../../base/files.js";
import { EXTENSIONS } from "../../compilers/languages.js";
import { languageOf, readSourceFile, type Source } from "../../compilers/source.js";
import type { Task } from "../../tasks/machinery/task.js";
import { givenOf } from "../../tasks/machinery/task.js";
import { bestOf, bestProvenOf, doubtAboutBest, History, type Version, versionOf } from "./history.js";
import { readWorkspace, solutionsIn, type Workspace } from "./layout.js";
import { solutionAt } from "./target.js";

export const VERSION_NAMES = "a number from `jbench history`, best, proven, last or given";

export interface NamedSource {
  /** Such as "version 3" or "the given". */
  label: string;
  source: Source;
}

export function isVersionName(word: string): boolean {
  return /^(\d+|best|proven|last|given)$/.test(word);
}

/** The workspace that a folder is, or that holds a file. */
export function workspaceAt(path = "."): Workspace {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats)
    throw new UsageError(`${path} is neither a workspace nor a version. A version is ${VERSION_NAMES}.`);
  return readWorkspace(stats.isDirectory() ? path : dirname(path));
}

function readSource(path: string, consequence = ""): Source {
  const read = readSourceFile(path);
  if ("reason" in read) throw new UsageError(consequence + read.reason);
  return read.source;
}

/** What a version's name, or else a path, stands for. */
export function findVersion(
  { task, workspace }: { task: Task; workspace?: Workspace },
  name: string,
): NamedSource {
  if (name === "given" && workspace?.withoutGiven) {
    throw new UsageError(
      "This run starts from the plain version, without the given. Name a version of your own, such as best.",
    );
  }
  if (name === "given") return { label: "the given", source: givenOf(task).source };
  if (!isVersionName(name)) {
    const file = solutionAt(name);
    return { label: file, source: readSource(file) };
  }
  if (!workspace)
    throw new UsageError(
      `Only a workspace has a history, so "${name}" names nothing. Name a file, or given.`,
    );

  const history = new History(workspace);
  const { versions, last } = history.read();
  const named: Record<string, Version | undefined> = {
    best: bestOf(versions),
    proven: bestProvenOf(versions),
    last,
  };
  const version = named[name] ?? versions[Number(name) - 1];
  const doubt = name === "best" && doubtAboutBest(versions) ? " (only screened)" : "";
  if (version) return { label: `version ${version.number}${doubt}`, source: history.sourceOf(version) };
  throw new UsageError(
    `There is no ${name in named ? `${name} version yet` : `version ${name}`}. Each grade saves one, and \`jbench history\` lists them.`,
  );
}

/** The versions that the workspace's solution files now hold. */
export function currentVersions({ folder }: Workspace, versions: readonly Version[]): Version[] {
  return solutionsIn(folder).flatMap((name) => {
    const path = join(folder, name);
    const read = existsSync(path) ? readSourceFile(path) : undefined;
    return (read && "source" in read && versionOf(versions, read.source)) || [];
  });
}

export interface Restored {
  file: string;
  /** The file that made way, and the version that now holds it. */
  saved?: { file: string; version: number };
}

/**
 * Makes `source` the workspace's solution. It takes the place of the solution in its language, or else of the only
 * one. That file is in the history before it is touched; if it cannot be saved, nothing changes.
 */
export function restore(workspace: Workspace, source: Source): Restored {
  const solutions = solutionsIn(workspace.folder).map((name) => join(workspace.folder, name));
  const sameLanguage = solutions.find((path) => languageOf(path) === source.language);
  const replaced = sameLanguage ?? (solutions.length === 1 ? solutions[0] : undefined);
  const file = sameLanguage ?? join(workspace.folder, `solution${EXTENSIONS[source.language]}`);

  let saved: Restored["saved"];
  if (replaced && existsSync(replaced)) {
    const history = new History(workspace);
    const current = readSource(replaced, "Nothing was restored, since the solution cannot be saved first: ");
    history.record(current);
    saved = { file: replaced, version: (versionOf(history.read().versions, current) as Version).number };
  }
  const isLink = existsSync(file) && lstatSync(file).isSymbolicLink();
  writeAtomically(isLink ? realpathSync(file) : file, source.bytes);
  if (replaced && replaced !== file) rmSync(replaced);
  return { file, saved };
}

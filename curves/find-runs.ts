import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { UsageError } from "../base/errors.js";
import { shellWord } from "../base/format.js";
import { isMatrixFolder, type Matrix, readMatrix } from "../harness/matrix/plan.js";
import { isRunFolder } from "../harness/run/folder.js";
import { readRun } from "../harness/run/read-run.js";
import type { NamedRun } from "./curve-of-run.js";
import { compareNames, groupBy } from "./group.js";
import { plural } from "./labels.js";
import { requireOrdinaryMatrix, requireOrdinaryRun } from "./ordinary-files.js";
import { isSiteFolder } from "./site/manifest.js";
import { readSubmitter } from "./submitter.js";

export interface Results {
  runs: NamedRun[];
  /** The matrices that were given, and those in whose folders the runs lie. */
  matrices: Matrix[];
}

// A site keeps its runs at data/runs/NAME, and its plans at data/matrices/HASH.
const MAX_DEPTH = 3;

/** Who submitted some runs, and the folder that holds them. */
export type Submitted = readonly [submitter: string, path: string];

type SubmittedRun = Omit<NamedRun, "name">;

/** Reads the runs in folders, each of which is a run or holds some, as a matrix and a site do. */
export function findRuns(paths: readonly string[], from: readonly Submitted[] = []): Results {
  const places = [...from, ...paths.map((path) => [null, path] as const)].flatMap(([submitter, path]) =>
    foldersAt(path).map((folder) => ({ folder, submitter })),
  );
  const found = places.map(({ folder }) => folder);
  const runs = withoutCopies(
    places
      .filter(({ folder }) => isRunFolder(folder))
      .map(({ folder, submitter }) => {
        requireOrdinaryRun(folder);
        return { ...readRun(folder), submitter: submitter ?? readSubmitter(folder) };
      }),
  );
  const parents = runs.flatMap((run) => (run.config.matrix ? [join(realpathSync(run.folder), "../..")] : []));
  const matrixFolders = new Set([...found, ...parents].filter(isMatrixFolder).map((path) => resolve(path)));
  for (const folder of matrixFolders) requireOrdinaryMatrix(folder);
  const matrices = groupBy([...matrixFolders].map(readMatrix), (matrix) => matrix.sha256);
  return { runs: nameRuns(runs), matrices: matrices.map(([first]) => first) };
}

function foldersAt(path: string): string[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new UsageError(`${path} does not exist. Give the folder of a run.`);
  if (!stats.isDirectory()) throw new UsageError(`${path} is a file. ${adviceAbove(path, MAX_DEPTH)}`);
  const folders = search(path, MAX_DEPTH, new Map());
  if (folders.some(isRunFolder)) return folders;
  throw new UsageError(
    `${path} holds no run. Give a folder made by \`jbench run\`, \`matrix\` or \`publish\`.`,
  );
}

function adviceAbove(path: string, depth: number): string {
  const folder = dirname(path);
  if (isRunFolder(folder)) return `Give the run's folder: ${folder}`;
  if (isSiteFolder(folder)) return `Give the site's folder: ${folder}`;
  return depth > 0 ? adviceAbove(folder, depth - 1) : "Give the folder of a run.";
}

/** Of every run at or under a folder, copies too. */
export function runFoldersAt(folder: string): string[] {
  return search(folder, MAX_DEPTH, new Map()).filter(isRunFolder);
}

/** For a command that takes one run, and was given a path that is none. */
export function refuseFolderOfRuns(path: string): void {
  const runs = statSync(path, { throwIfNoEntry: false })?.isDirectory() ? runFoldersAt(path) : [];
  if (runs.length === 0) return;
  throw new UsageError(
    `${path} is not a run, but holds ${plural(runs.length, "run")}. Give one, such as ${runs[0]}, or see all with \`jbench compare ${shellWord(path)}\`.`,
  );
}

/** Links to folders are followed. `searched` holds how deep each was searched, so that circles of links end. */
function search(folder: string, depth: number, searched: Map<string, number>): string[] {
  if (isRunFolder(folder)) return [folder];
  const real = realpathSync(folder);
  if ((searched.get(real) ?? -1) >= depth) return [];
  searched.set(real, depth);
  const inside = (depth > 0 ? readdirSync(folder) : [])
    .filter((name) => !name.startsWith(".") && name !== "node_modules")
    .sort(compareNames)
    .map((name) => join(folder, name))
    .filter((path) => existsSync(path) && statSync(path).isDirectory())
    .flatMap((path) => search(path, depth - 1, searched));
  return isMatrixFolder(folder) ? [folder, ...inside] : inside;
}

/** A run that is given twice, or copied, must not count as a repeat. It keeps its submitter, if it has one. */
function withoutCopies(runs: readonly SubmittedRun[]): SubmittedRun[] {
  return groupBy(runs, (run) => run.config.id).map(([first, ...copies]) => {
    const other = copies.find((copy) => copy.head !== first.head);
    if (!other) return [first, ...copies].find(({ submitter }) => submitter !== null) ?? first;
    throw new UsageError(`${first.folder} and ${other.folder} are two states of one run. Leave one out.`);
  });
}

function nameRuns(runs: readonly SubmittedRun[]): NamedRun[] {
  const names = runs.map((run) => slug(basename(resolve(run.folder))));
  const shared = new Set(groupBy(names, String).flatMap(([, second]) => second ?? []));
  return runs.map((run, index) => {
    const name = names[index];
    return { ...run, name: shared.has(name) ? `${name.slice(0, 90)}-${run.head.slice(0, 8)}` : name };
  });
}

/** A name for a file and a URL. Applied to its own result, it changes nothing. */
export function slug(text: string): string {
  const plain = text.toLowerCase().replace(/[^a-z0-9_.]+/g, "-");
  return plain.slice(0, 100).replace(/^[-.]+|[-.]+$/g, "") || "run";
}

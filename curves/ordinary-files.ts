// Runs and sites come from strangers. jbench stores only plain files of modest size in them, so anything else is
// refused before it is opened: a pipe blocks, a device never ends, and a link would publish a file of the reader's.

import { lstatSync, readdirSync, type Stats } from "node:fs";
import { join } from "node:path";
import { MATRIX_FILES } from "../harness/matrix/plan.js";
import { runPath } from "../harness/run/folder.js";
import { PACK_FILE } from "../harness/run/pack.js";
import { DamageError } from "../harness/run/stored-json.js";
import { SUBMITTER_FILE } from "./submitter.js";

const MIB = 2 ** 20;

/** The most bytes that a file may have. A `list` grows with a run or a site, and a `streamed` file is never held whole. */
const MAX_BYTES = { small: 16 * MIB, list: 100 * MIB, streamed: Infinity };

/** More than a file system that compresses can save on a text. */
const MAX_SPARSENESS = 1000;

type Size = keyof typeof MAX_BYTES;

function problemOf(stats: Stats, size: Size): string | undefined {
  if (stats.isSymbolicLink()) return "this is a symbolic link. Put what it stands for in its place.";
  if (!stats.isFile()) {
    const kind = stats.isDirectory() ? "a folder" : stats.isFIFO() ? "a pipe" : "a device or a socket";
    return `this is ${kind}, where jbench stores a regular file. Restore the file.`;
  }
  const has = `the file has ${Math.ceil(stats.size / MIB)} MiB`;
  if (stats.size > MAX_BYTES[size]) {
    return `${has}, over the limit of ${MAX_BYTES[size] / MIB} MiB. Restore the file that jbench stored.`;
  }
  // Holes cost their maker nothing, and would take hours to hash.
  if (stats.size > MAX_BYTES.list && stats.size > stats.blocks * 512 * MAX_SPARSENESS) {
    return `${has}, nearly all of them holes. Restore the file that jbench stored.`;
  }
}

/** A missing file passes: whoever needs it says so. */
export function requireOrdinaryFile(path: string, size: Size): void {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  const problem = stats && problemOf(stats, size);
  if (problem) throw new DamageError(path, problem);
}

/**
 * The files under a folder, with "/" in their paths. A link counts as a file, and is not followed.
 * File managers leave hidden files, which are passed over.
 */
export function filesUnder(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const { name } = entry;
    if (entry.isDirectory()) return filesUnder(join(folder, name)).map((path) => `${name}/${path}`);
    return name.startsWith(".") ? [] : [name];
  });
}

/** Covers all of a run that is read or published, and so not the agent's workspace or home. */
export function requireOrdinaryRun(folder: string): void {
  requireOrdinaryFile(runPath(folder, "config"), "small");
  requireOrdinaryFile(runPath(folder, "seal"), "small");
  requireOrdinaryFile(runPath(folder, "ledger"), "list");
  requireOrdinaryFile(runPath(folder, "transcript"), "streamed");
  requireOrdinaryFile(runPath(folder, "messages"), "streamed");
  requireOrdinaryFile(join(folder, PACK_FILE), "list");
  requireOrdinaryFile(join(folder, SUBMITTER_FILE), "small");
  for (const part of ["sources", "modules", "task"] as const) {
    const path = runPath(folder, part);
    if (!lstatSync(path, { throwIfNoEntry: false })?.isDirectory()) {
      requireOrdinaryFile(path, "small");
      continue;
    }
    const files = part === "task" ? filesUnder(path) : readdirSync(path).filter(isNamedByHash);
    for (const file of files) requireOrdinaryFile(join(path, file), "small");
  }
}

const isNamedByHash = (name: string): boolean => /^[0-9a-f]{64}\./i.test(name);

export function requireOrdinaryMatrix(folder: string): void {
  for (const name of [MATRIX_FILES.plan, MATRIX_FILES.missing])
    requireOrdinaryFile(join(folder, name), "list");
}

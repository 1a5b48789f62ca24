import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
} from "node:fs";
import { join, resolve, sep } from "node:path";
import { UsageError } from "../../base/errors.js";
import { runFoldersAt } from "../find-runs.js";
import { manifestAt } from "./earlier-site.js";
import { SITE_ENTRIES, SITE_FILES, unlistedFiles } from "./manifest.js";

const WRITTEN = [...SITE_ENTRIES, SITE_FILES.archive, SITE_FILES.manifest];

/** Lets `write` make a site in a hidden folder inside `out`. Nothing that was there changes unless it succeeds. */
export async function staged<T>(out: string, write: (folder: string) => Promise<T>): Promise<T> {
  requireReplaceable(out);
  const madeOut = mkdirSync(out, { recursive: true }) !== undefined;
  const folder = mkdtempSync(join(out, ".jbench-staging-"));
  try {
    const result = await write(folder);
    for (const name of WRITTEN) {
      const target = join(out, name);
      if (existsSync(target)) renameSync(target, join(folder, `old-${name}`));
      renameSync(join(folder, name), target);
    }
    return result;
  } finally {
    rmSync(folder, { recursive: true, force: true });
    if (madeOut && readdirSync(out).length === 0) rmdirSync(out);
  }
}

/** A site's folder is uploaded whole, and a raw run holds its agent's home and workspace. */
export function refuseRawRunsIn(out: string, paths: readonly string[]): void {
  if (!existsSync(out)) return;
  const own = manifestAt(out) && join(out, SITE_FILES.runs);
  const raw = paths.flatMap(runFoldersAt).find((run) => holds(out, run) && !(own && holds(own, run)));
  if (raw === undefined) return;
  throw new UsageError(
    `No site was written: in ${out} it would lie with the run ${raw}, whose home and workspace are private. Give --out a folder of its own.`,
  );
}

/** By name, or once links are followed. A folder holds itself. */
function holds(folder: string, path: string): boolean {
  return (
    existsSync(folder) &&
    [resolve, realpathSync].some((whole) => join(whole(path), sep).startsWith(join(whole(folder), sep)))
  );
}

/** Publishing replaces an earlier site's own files, and never anything else. */
function requireReplaceable(out: string): void {
  const stats = statSync(out, { throwIfNoEntry: false });
  if (!stats) return;
  if (!stats.isDirectory()) throw new UsageError(`${out} is a file. Give a folder to --out.`);
  const [foreign] = foreignFiles(out);
  if (foreign === undefined) return;
  throw new UsageError(
    `${join(out, foreign)} is in the way, and is no part of an earlier site. Move it, or give another folder to --out.`,
  );
}

function foreignFiles(out: string): string[] {
  const present = readdirSync(out).filter((name) => WRITTEN.includes(name));
  const manifest = manifestAt(out);
  // Without a manifest, nothing here is known to be a site's.
  if (!manifest) return present;
  const isForeignArchive = manifest.schema === 1 && present.includes(SITE_FILES.archive);
  return isForeignArchive ? [SITE_FILES.archive] : unlistedFiles(out, manifest);
}

import { existsSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { UsageError } from "../../base/errors.js";
import { shellWord } from "../../base/format.js";
import { RUN_FILES } from "../../harness/run/folder.js";
import { DamageError, parseStored, readIfPresent } from "../../harness/run/stored-json.js";
import { isNameOf, type Naming } from "../contestants.js";
import type { NamedRun } from "../curve-of-run.js";
import { compareNames } from "../group.js";
import { plural } from "../labels.js";
import { requireOrdinaryFile } from "../ordinary-files.js";
import { type Manifest, readManifest, SITE_FILES } from "./manifest.js";

const LISTED = 10;

/** Undefined where there is none, or another program's. */
export function manifestAt(folder: string): Manifest | undefined {
  if (!existsSync(join(folder, SITE_FILES.manifest))) return undefined;
  try {
    return readManifest(folder).manifest;
  } catch (error) {
    if (error instanceof DamageError) return undefined;
    throw error;
  }
}

/** A site's display names, but for those that fit none of the runs. */
export function keptNames(site: Manifest | undefined, runs: readonly NamedRun[]): Record<string, string> {
  return Object.fromEntries(
    Object.entries(site?.names ?? {}).filter(([key]) =>
      runs.some((run) => isNameOf(key, run.config.settings)),
    ),
  );
}

/** Adds the display names of the sites among `paths`. Those of `naming` win, and then the first site's. */
export function withSiteNames(naming: Naming, paths: readonly string[], runs: readonly NamedRun[]): Naming {
  const kept = paths.map((path) => keptNames(manifestAt(path), runs)).reverse();
  return { ...naming, names: Object.assign({}, ...kept, naming.names) };
}

function idAt(path: string): string | undefined {
  try {
    requireOrdinaryFile(path, "small");
    return parseStored(z.object({ id: z.string() }), String(readIfPresent(path)), path).id;
  } catch (error) {
    if (error instanceof DamageError) return undefined;
    throw error;
  }
}

/** The names of the runs of the site at `out` that are not among `runs`. */
export function droppedRuns(out: string, { files }: Manifest, runs: readonly NamedRun[]): string[] {
  const kept = new Set<string | undefined>(runs.map((run) => run.config.id));
  const config = new RegExp(`^${SITE_FILES.runs}/([^/]+)/${RUN_FILES.config}$`);
  return Object.keys(files)
    .flatMap((file) => {
      const name = config.exec(file)?.[1];
      return name === undefined || kept.has(idAt(join(out, file))) ? [] : name;
    })
    .sort(compareNames);
}

/** The site may hold the only copy of a run. */
export function refuseToDrop(out: string, dropped: readonly string[]): never {
  const more = dropped.length > LISTED ? `, and ${dropped.length - LISTED} more` : "";
  throw new UsageError(
    `No site was written: ${plural(dropped.length, "run")} of the site in ${out} would go: ${dropped.slice(0, LISTED).join(", ")}${more}.\n` +
      `To keep them, give ${shellWord(out)} among the runs. To drop them, add --replace.`,
  );
}

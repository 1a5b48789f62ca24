import { UsageError } from "../../base/errors.js";
import { secretsInEnvironment } from "../../harness/agent/secrets.js";
import type { Asked } from "../compare/compare.js";
import type { Naming } from "../contestants.js";
import { findRuns, type Submitted } from "../find-runs.js";
import { checkCompleteness } from "./completeness.js";
import { droppedRuns, keptNames, manifestAt, refuseToDrop } from "./earlier-site.js";
import { rankedSeed } from "./seed.js";
import { beatenTasks, siteOf } from "./site.js";
import { refuseRawRunsIn, staged } from "./staging.js";
import { keptTimings, timeRecords } from "./timings.js";
import { writeSite } from "./write-site.js";

export interface PublishOptions extends Asked, Naming {
  from?: Submitted[];
  /** By default that of the site which is replaced, or else of one that is given. Display names are kept likewise. */
  title?: string;
  /** The seed whose draws are ranked. It is kept likewise, and is else that of the publisher's own runs. */
  seed?: string;
  /** Lets the runs of the site that is replaced go. */
  replace?: boolean;
  transcripts?: boolean;
  /** Times each task's record on this machine. Otherwise the replaced site's timings stay, where their records do. */
  time?: boolean;
  /** Fingerprints of text that looks like a key and is none. */
  notAKey?: string[];
  signal?: AbortSignal;
}

export interface Publication {
  schema: 1;
  site: string;
  /** The SHA-256 of the manifest, which pins every file. */
  digest: string;
  runs: number;
  invalidRuns: number;
  missingRuns: number;
  /** The runs of the site that was replaced which this one lacks. */
  droppedRuns: string[];
  /** For each task whose given was beaten: what a copy of the best submission scores, and its run's folder. */
  copyingIsWorth: { task: string; score: number; run: string }[];
}

const SHOWN_GAPS = 10;

/** Writes a whole site, or throws and leaves `out` as it was. */
export async function publish(
  paths: readonly string[],
  out: string,
  {
    title,
    seed,
    names,
    pool = false,
    transcripts = true,
    notAKey = [],
    from,
    replace,
    time,
    signal,
    at,
    reach,
  }: PublishOptions = {},
): Promise<Publication> {
  const found = findRuns(paths, from);
  refuseRawRunsIn(out, [...paths, ...(from ?? []).map(([, path]) => path)]);
  const { runs, missing, gaps } = checkCompleteness(found);
  if (runs.length === 0) gaps.push("None of the runs is complete.");
  if (gaps.length > 0) {
    const more = gaps.length > SHOWN_GAPS ? [`…and ${gaps.length - SHOWN_GAPS} more.`] : [];
    throw new UsageError(["No site was written.", ...gaps.slice(0, SHOWN_GAPS), ...more].join("\n"));
  }
  const replaced = manifestAt(out);
  const dropped = replaced ? droppedRuns(out, replaced, runs) : [];
  if (dropped.length > 0 && !replace) refuseToDrop(out, dropped);
  const earlier = replaced ?? paths.map(manifestAt).find(Boolean);
  const site = siteOf({ ...found, runs }, missing, {
    title: title ?? earlier?.title ?? "jbench results",
    seed: rankedSeed(runs, seed, earlier?.seed),
    names: { ...keptNames(earlier, runs), ...names },
    ...{ pool, transcripts, at, reach },
  });
  site.timings = time ? await timeRecords(site, signal) : keptTimings(site, replaced?.timings);
  const knownKeys = secretsInEnvironment();
  const digest = await staged(out, (folder) => writeSite(site, { folder, knownKeys, notAKey }, signal));
  return {
    schema: 1,
    site: out,
    digest,
    runs: runs.length,
    invalidRuns: runs.filter((run) => !run.valid).length,
    missingRuns: missing.length,
    droppedRuns: dropped,
    copyingIsWorth: beatenTasks(site).map(({ label, runs: [{ run }] }) => ({
      task: label,
      score: run.best,
      run: run.folder,
    })),
  };
}

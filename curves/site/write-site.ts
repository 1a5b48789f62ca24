import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { prettyJson } from "../../base/files.js";
import { sha256 } from "../../base/hash.js";
import { ThreadPool } from "../../base/thread-pool.js";
import { MATRIX_FILES } from "../../harness/matrix/plan.js";
import { readIfPresent } from "../../harness/run/stored-json.js";
import { compareText } from "../group.js";
import { writeArchive } from "./archive.js";
import copyRun, { type CopyJob, type CopyOutcome } from "./copy-run.js";
import { derivedFiles, madeWith, runFiles } from "./derived-files.js";
import { type Manifest, SITE_FILES, SITE_FORMAT } from "./manifest.js";
import type { Site, SiteRun } from "./site.js";
import { type Destination, SiteWriter } from "./site-writer.js";

/** Fewer are copied sooner than threads would start. */
export const SUBMISSIONS_WORTH_THREADS = 1000;

/** Writes every file of a site, and gives the hash of its manifest. */
export async function writeSite(site: Site, destination: Destination, signal?: AbortSignal): Promise<string> {
  const writer = new SiteWriter(destination);
  for await (const [siteRun, { files, ...details }] of copyRuns(site, destination)) {
    for (const [path, hash] of files) writer.files.set(path, hash);
    for (const [path, content] of runFiles(site, siteRun, details)) writer.add(path, content);
    // Lets in a Ctrl-C, and the messages that keep the threads at work.
    await setImmediate(undefined, { signal });
  }
  for (const matrix of site.matrices) {
    for (const name of [MATRIX_FILES.plan, MATRIX_FILES.missing]) {
      const origin = join(matrix.folder, name);
      const bytes = readIfPresent(origin);
      if (bytes) writer.add(`${SITE_FILES.matrices}/${matrix.sha256}/${name}`, bytes, { origin });
    }
  }
  for await (const [path, content] of derivedFiles(site)) writer.add(path, content);

  const { times, targets } = site.comparison.questions;
  const manifest: Manifest = {
    schema: SITE_FORMAT,
    kind: "jbench-site",
    madeWith: madeWith(),
    title: site.title,
    at: times,
    reach: targets,
    seed: site.seed,
    names: Object.fromEntries(Object.entries(site.names).sort(([a], [b]) => compareText(a, b))),
    pool: site.pool,
    timings: site.timings,
    files: Object.fromEntries([...writer.files].sort(([a], [b]) => compareText(a, b))),
  };
  const text = prettyJson(manifest);
  writeFileSync(join(destination.folder, SITE_FILES.manifest), text);
  await writeArchive(destination.folder, manifest, signal);
  return sha256(text);
}

/** Gives the runs in order, while the next few are being copied. */
async function* copyRuns({ runs }: Site, destination: Destination): AsyncGenerator<[SiteRun, CopyOutcome]> {
  const pool = new ThreadPool<CopyJob, CopyOutcome>("curves/site/copy-run.js");
  const isLarge = runs.reduce((sum, { run }) => sum + run.submissions.length, 0) >= SUBMISSIONS_WORTH_THREADS;
  const waiting = [...runs];
  const started: Promise<CopyOutcome>[] = [];
  try {
    for (const siteRun of runs) {
      for (const { run, transcripts } of waiting.splice(
        0,
        (isLarge ? 2 * pool.threads : 1) - started.length,
      )) {
        const job = { run, transcripts, destination };
        const copying = isLarge ? pool.run(job) : Promise.resolve(copyRun(job));
        // A failure is thrown when its turn comes, unless an earlier one has ended the work.
        copying.catch(() => {});
        started.push(copying);
      }
      const outcome = await (started.shift() as Promise<CopyOutcome>);
      yield [siteRun, outcome];
    }
  } finally {
    await pool.close();
  }
}

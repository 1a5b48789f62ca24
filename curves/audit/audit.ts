import { join, resolve } from "node:path";
import { defaultCacheFolder } from "../../base/cache.js";
import { sha256 } from "../../base/hash.js";
import type { Progress } from "../../verifiers/verdict.js";
import { questionsFor } from "../compare/compare.js";
import { findRuns } from "../find-runs.js";
import { groupBy } from "../group.js";
import { plural } from "../labels.js";
import { describeUnfinished } from "../site/completeness.js";
import { isSiteFolder, readManifest } from "../site/manifest.js";
import { taskLoader } from "../task-of-run.js";
import { byProof, type Claim, claimsOf, type Estimate, estimateOf } from "./claims.js";
import { checkCopyFlag } from "./copy-flag.js";
import { checkArchive, checkManifest, checkStoredFiles } from "./files.js";
import { type AuditGrader, Regrader } from "./regrade.js";
import { type AuditMode, type AuditReport, emptyReport, noteDamage, noting } from "./report.js";

export interface AuditOptions {
  mode?: AuditMode;
  signal?: AbortSignal;
  /** Told once the ledgers are read, before any long work. */
  onEstimate?: (estimate: Estimate) => void;
  onProgress?: (stage: "Rebuilding and scoring" | "Proving", progress: Progress) => void;
}

/**
 * A folder for the cache of the grader that audits `path`. It is empty unless an audit of that path was
 * interrupted, so it makes an audit resume and lends it nothing else. Remove it when the audit has ended.
 */
export function progressFolderOf(path: string): string {
  return join(defaultCacheFolder(), "audits", sha256(resolve(path)).slice(0, 32));
}

/**
 * Checks a site, or the runs in a folder, from the stored files alone. Cheap checks come first, and
 * a stage that fails is the last. The grader must have no cache that the audited party could have filled.
 */
export async function audit(
  path: string,
  grader: AuditGrader,
  options: AuditOptions = {},
): Promise<AuditReport> {
  const report = emptyReport(options.mode ?? "full");
  const claims = await checkFiles(path, report, options);
  if (claims && report.failures.length === 0) await regrade(claims, grader, report, options);
  const once = (texts: string[]) => [...new Set(texts)];
  const { failures, notes } = report;
  return { ...report, reproduced: failures.length === 0, failures: once(failures), notes: once(notes) };
}

async function checkFiles(
  path: string,
  report: AuditReport,
  options: AuditOptions,
): Promise<Claim[] | undefined> {
  const site = isSiteFolder(path) ? noting(report, () => readManifest(path)) : undefined;
  const read = noting(report, () => {
    const results = findRuns([site ? join(path, "data") : path]);
    const questions = questionsFor(results, site?.manifest);
    const taskOf = taskLoader();
    return {
      results,
      taskOf,
      claims: results.runs.flatMap((run) => claimsOf(run, taskOf(run), report.mode, questions)),
    };
  });
  if (read) options.onEstimate?.(estimateOf(read.claims));
  if (site) checkManifest(path, site.manifest, report);
  if (!read) return;

  const { runs } = read.results;
  report.digest = site?.digest ?? (runs.length === 1 ? runs[0].head : null);
  report.checked.runs = runs.length;
  for (const run of runs) {
    report.checked.files += checkStoredFiles(run, report);
    if (!run.complete) report.failures.push(describeUnfinished(run));
  }
  if (report.failures.length === 0) for (const run of runs) checkCopyFlag(run, read.taskOf(run), report);
  if (site && report.failures.length === 0) {
    report.checked.files = Object.keys(site.manifest.files).length;
    // The libraries that draw pages are loaded only for a site.
    const { checkTables } = await import("./tables.js");
    const note = (error: unknown) => noteDamage(report, error);
    await checkTables(path, site.manifest, read.results, report).catch(note);
    await checkArchive(path, site.manifest).catch(note);
  }
  return read.claims;
}

async function regrade(
  claims: readonly Claim[],
  grader: AuditGrader,
  report: AuditReport,
  { signal, onProgress }: AuditOptions,
): Promise<void> {
  const regrader = new Regrader(grader, report, signal);
  for (const [{ task }] of groupBy(claims, (claim) => claim.task.digest)) await regrader.checkGiven(task);
  if (report.failures.length > 0) return;
  for (const [done, claim] of claims.entries()) {
    signal?.throwIfAborted();
    onProgress?.("Rebuilding and scoring", { done, total: claims.length });
    await Promise.all([regrader.checkStart(claim), regrader.rebuild(claim), regrader.screen(claim)]);
  }
  for (const [reason, count] of regrader.notRebuilt) {
    report.notes.push(`${plural(count, "submission")} with the source not rebuilt: ${reason}`);
  }
  if (report.failures.length > 0) return;

  const proofs = byProof(claims);
  for (const [index, same] of proofs.entries()) {
    await regrader.prove(same, ({ done, total }) =>
      onProgress?.("Proving", { done: index + done / total, total: proofs.length }),
    );
  }
}

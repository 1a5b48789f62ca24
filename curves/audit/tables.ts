import { join } from "node:path";
import { z } from "zod";
import { canonicalJson, sha256 } from "../../base/hash.js";
import { readStoredSource } from "../../harness/run/pack.js";
import { DamageError, parseStored, readIfPresent } from "../../harness/run/stored-json.js";
import { isNameOf } from "../contestants.js";
import type { Results } from "../find-runs.js";
import { requireOrdinaryFile } from "../ordinary-files.js";
import { checkCompleteness } from "../site/completeness.js";
import { derivedFiles, madeWith, runFiles } from "../site/derived-files.js";
import { type Manifest, SITE_FILES } from "../site/manifest.js";
import { submissionData } from "../site/pages/submission-data.js";
import { writeTranscript } from "../site/pages/transcript-data.js";
import { resultsOf, type Site, siteOf } from "../site/site.js";
import { underFirstRules } from "./first-format.js";
import { type AuditReport, isClose } from "./report.js";

/** Derives a site's tables and pages again from its runs. The manifest's hashes must already hold. */
export async function checkTables(
  folder: string,
  manifest: Manifest,
  results: Results,
  report: AuditReport,
): Promise<void> {
  const { gaps, missing } = checkCompleteness(results);
  report.failures.push(...gaps);
  const unused = Object.keys(manifest.names).find(
    (key) => !results.runs.some((run) => isNameOf(key, run.config.settings)),
  );
  if (unused !== undefined)
    throw new DamageError(join(folder, SITE_FILES.manifest), `no run has the name ${unused}.`);
  const site = siteOf(results, missing, { ...manifest, transcripts: true });
  if (manifest.timings?.length)
    report.notes.push("The timings of records are the publisher's word, and were not checked.");
  const isSameMaker = canonicalJson(manifest.madeWith) === canonicalJson(madeWith());

  const path = join(folder, SITE_FILES.results);
  requireOrdinaryFile(path, "list");
  const text = readIfPresent(path);
  if (!text) throw new DamageError(path, "the file is missing.");
  const stored = parseStored(z.unknown(), text.toString(), path);
  const difference = firstDifference(
    stored,
    resultsOf(manifest.schema === 1 ? underFirstRules(site) : site),
    "",
    isSameMaker,
  );
  if (difference) report.failures.push(`${path}: ${difference}`);
  report.checked.derivedFiles += 1;

  const unexplained = new Set(Object.keys(manifest.files).filter((file) => !file.startsWith("data/")));
  let differing = 0;
  await deriveAll(site, (file, content) => {
    unexplained.delete(file);
    if (file === SITE_FILES.results) return;
    if (sha256(content) === manifest.files[file]) report.checked.derivedFiles += 1;
    else if (isSameMaker) report.failures.push(`${join(folder, file)}: it is not what the runs give.`);
    else differing += 1;
  });
  if (isSameMaker) {
    for (const file of unexplained)
      report.failures.push(`${join(folder, file)}: the runs give no such file.`);
  } else if (differing + unexplained.size > 0) {
    report.notes.push(
      `Pages not rebuilt: the site was made by jbench ${manifest.madeWith.jbench}, with other code or libraries than this one's. ` +
        "Its data/results.json was derived again, but what its pages show is unchecked. " +
        "`jbench publish SITE --out NEW` gives pages that you can trust.",
    );
  }
}

async function deriveAll(
  site: Site,
  take: (file: string, content: string | Uint8Array) => void,
): Promise<void> {
  for await (const file of derivedFiles(site)) take(...file);
  for (const siteRun of site.runs) {
    const { run } = siteRun;
    const details = {
      submissionData: submissionData(run, (stored) => readStoredSource(run.folder, stored).bytes),
      transcript: writeTranscript(siteRun, take),
    };
    for (const file of runFiles(site, siteRun, details)) take(...file);
  }
}

/** Unless `isExact`, the derived value may have fields that an earlier jbench did not store. */
function firstDifference(
  stored: unknown,
  derived: unknown,
  place: string,
  isExact: boolean,
): string | undefined {
  if (typeof stored === "number" && typeof derived === "number" && isClose(stored, derived)) return;
  if (stored === derived) return;
  if (!isObject(stored) || !isObject(derived)) {
    const show = (value: unknown) => (isObject(value) ? "there" : (JSON.stringify(value) ?? "absent"));
    return `${place || "the value"} is ${show(stored)}, but from the runs it is ${show(derived)}.`;
  }
  const needsAll = isExact || Array.isArray(derived);
  for (const key of Object.keys(needsAll ? { ...stored, ...derived } : stored)) {
    const inner = Array.isArray(derived) ? `${place}[${key}]` : `${place}${place && "."}${key}`;
    const difference = firstDifference(stored[key], derived[key], inner, isExact);
    if (difference) return difference;
  }
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}

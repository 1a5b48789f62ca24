import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { UsageError } from "../../base/errors.js";
import {
  modulePath,
  RUN_FILES,
  readStoredModule,
  readStoredSource,
  runPath,
  type StoredSource,
  sourcePath,
} from "../../harness/run/folder.js";
import { DamageError } from "../../harness/run/stored-json.js";
import type { NamedRun } from "../curve-of-run.js";
import { filesUnder } from "../ordinary-files.js";
import { SITE_FILES } from "./manifest.js";
import { submissionData } from "./pages/submission-data.js";
import type { SiteRun } from "./site.js";
import { type Destination, SiteWriter } from "./site-writer.js";

export interface CopyJob extends Pick<SiteRun, "run" | "transcript"> {
  destination: Destination;
}

/** A refusal is returned, since an error loses its class between threads. */
export type CopyOutcome = { files: Map<string, string>; submissionData: string } | { refusal: string };

/**
 * Copies what a run's ledger vouches for, and so never the agent's workspace or home. The run's page shows
 * the sources, so its data is made here too, and each source is read once.
 */
export default function copyRun(job: CopyJob): CopyOutcome {
  const writer = new SiteWriter(job.destination);
  try {
    copyRecord(writer, job);
    const data = submissionData(job.run, (stored) => copySource(writer, job.run, stored));
    return { files: writer.files, submissionData: data };
  } catch (error) {
    if (error instanceof UsageError) return { refusal: error.message };
    throw error;
  }
}

function copySource(writer: SiteWriter, run: NamedRun, stored: StoredSource): Uint8Array {
  const origin = sourcePath(run.folder, stored);
  const { bytes } = readStoredSource(run.folder, stored);
  const path = `${SITE_FILES.runs}/${run.name}/${RUN_FILES.sources}/${basename(origin)}`;
  writer.add(path, bytes, { origin, hash: stored.sourceSha256 });
  return bytes;
}

/** All of a run but the sources that are text. */
function copyRecord(writer: SiteWriter, { run, transcript }: CopyJob): void {
  const { folder, config, submissions } = run;
  const target = `${SITE_FILES.runs}/${run.name}`;
  const inTask = config.task.official ? [] : filesUnder(runPath(folder, "task")).sort();
  const { config: configFile, ledger, seal, task } = RUN_FILES;
  for (const file of [configFile, ledger, seal, ...inTask.map((name) => `${task}/${name}`)]) {
    const origin = join(folder, file);
    writer.add(`${target}/${file}`, readFileSync(origin), { origin });
  }
  for (const stored of [config.start, ...submissions]) {
    if (stored.language === "wasm") copySource(writer, run, stored);
    const hash = stored.moduleSha256;
    if (hash === null) continue;
    const origin = modulePath(folder, hash);
    writer.add(`${target}/${RUN_FILES.modules}/${basename(origin)}`, readStoredModule(folder, hash), {
      origin,
      hash,
    });
  }
  if (
    transcript !== null &&
    writer.copy(`${target}/${RUN_FILES.transcript}`, transcript) !== run.transcript?.sha256
  ) {
    throw new DamageError(transcript, "the file does not have the hash that the ledger holds.");
  }
}

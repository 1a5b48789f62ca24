import { readFileSync } from "node:fs";
import { join } from "node:path";
import { modulePath, RUN_FILES, runPath, type StoredSource, sourcePath } from "../../harness/run/folder.js";
import { entryName, PACK_FILE, Packer, readStoredModule, readStoredSource } from "../../harness/run/pack.js";
import { DamageError } from "../../harness/run/stored-json.js";
import type { NamedRun } from "../curve-of-run.js";
import { filesUnder } from "../ordinary-files.js";
import { SUBMITTER_FILE, submitterFile } from "../submitter.js";
import { SITE_FILES } from "./manifest.js";
import { submissionData } from "./pages/submission-data.js";
import { type TranscriptIndex, writeTranscript } from "./pages/transcript-data.js";
import type { SiteRun } from "./site.js";
import { type Destination, SiteWriter } from "./site-writer.js";

export interface CopyJob extends Pick<SiteRun, "run" | "transcripts"> {
  destination: Destination;
}

/** What a run's page needs from its files. */
export interface RunDetails {
  submissionData: string;
  transcript: TranscriptIndex | null;
}

export type CopyOutcome = { files: Map<string, string> } & RunDetails;

/**
 * Copies what a run's ledger vouches for, and so never the agent's workspace or home. The run's page shows
 * the sources and the transcript, so its data is made here too, and each source is read once.
 */
export default function copyRun(job: CopyJob): CopyOutcome {
  const writer = new SiteWriter(job.destination);
  const target = `${SITE_FILES.runs}/${job.run.name}`;
  copyRecord(writer, target, job);
  const data = copySubmissions(writer, target, job.run);
  const transcript = writeTranscript(job, (path, piece) =>
    writer.add(path, piece, { origin: job.transcripts[0].path }),
  );
  return { files: writer.files, submissionData: data, transcript };
}

function copyRecord(writer: SiteWriter, target: string, { run, transcripts }: CopyJob): void {
  const { folder, config, submitter } = run;
  const inTask = config.task.official ? [] : filesUnder(runPath(folder, "task")).sort();
  const { config: configFile, ledger, seal, task } = RUN_FILES;
  for (const file of [configFile, ledger, seal, ...inTask.map((name) => `${task}/${name}`)]) {
    const origin = join(folder, file);
    writer.add(`${target}/${file}`, readFileSync(origin), { origin });
  }
  if (submitter !== null) writer.add(`${target}/${SUBMITTER_FILE}`, submitterFile(submitter));
  for (const { name, path, sha256 } of transcripts) {
    if (writer.copy(`${target}/${name}`, path) === sha256) continue;
    throw new DamageError(path, "the file does not have the hash that the ledger holds.");
  }
}

/** The best submission stays in plain files, for readers and for `jbench promote`. The others are packed. */
function copySubmissions(writer: SiteWriter, target: string, run: NamedRun): string {
  const { folder, config, submissions, points } = run;
  const all = [config.start, ...submissions];
  const best = all[points.at(-1)?.submission ?? 0];
  const packer = new Packer();
  const stored = new Set<string>();
  const store = (origin: string, hash: string, bytes: Uint8Array) => {
    if (stored.has(origin)) return;
    stored.add(origin);
    const isBest = hash === best.sourceSha256 || hash === best.moduleSha256;
    if (!isBest && packer.add(entryName(origin), bytes)) writer.search(bytes, origin);
    else writer.add(`${target}/${entryName(origin)}`, bytes, { origin, hash });
  };
  const copySource = (source: StoredSource) => {
    const { bytes } = readStoredSource(folder, source);
    store(sourcePath(folder, source), source.sourceSha256, bytes);
    return bytes;
  };
  const data = submissionData(run, copySource);
  for (const submission of all) {
    if (submission.language === "wasm") copySource(submission);
    const hash = submission.moduleSha256;
    if (hash !== null) store(modulePath(folder, hash), hash, readStoredModule(folder, hash));
  }
  writer.add(`${target}/${PACK_FILE}`, packer.finish(), { isSearched: true });
  return data;
}

import { existsSync } from "node:fs";
import { join } from "node:path";
import { readStoredModule, readStoredSource } from "../../harness/run/pack.js";
import type { Run } from "../../harness/run/read-run.js";
import { transcriptFiles } from "../../harness/run/read-transcript.js";
import { DamageError } from "../../harness/run/stored-json.js";
import { hashFile } from "../hash-file.js";
import { requireOrdinaryFile } from "../ordinary-files.js";
import { isArchiveTrue } from "../site/archive.js";
import { filesAt, type Manifest, SITE_FILES, unlistedFiles } from "../site/manifest.js";
import { type AuditReport, noting } from "./report.js";

export function checkManifest(folder: string, manifest: Manifest, report: AuditReport): void {
  const tops = new Set(Object.keys(manifest.files).map((file) => file.split("/")[0]));
  const present = new Set(filesAt(folder, [...tops]));
  for (const [file, hash] of Object.entries(manifest.files)) {
    const path = join(folder, file);
    noting(report, () => {
      if (!present.has(file)) throw new DamageError(path, "the file is in the manifest, and is missing.");
      requireOrdinaryFile(path, "streamed");
      if (hashFile(path) !== hash)
        throw new DamageError(path, "the file does not have the hash that the manifest holds.");
    });
  }
  for (const file of unlistedFiles(folder, manifest)) {
    report.failures.push(`${join(folder, file)}: the file is not in the manifest.`);
  }
}

/** A copy that was unpacked from the archive has none. The manifest's hashes must already hold. */
export async function checkArchive(folder: string, manifest: Manifest): Promise<void> {
  const path = join(folder, SITE_FILES.archive);
  if (manifest.schema === 1) return;
  requireOrdinaryFile(path, "streamed");
  if (existsSync(path) && !(await isArchiveTrue(folder, manifest))) {
    throw new DamageError(path, "the archive does not hold just the files of the manifest.");
  }
}

/** Checks the files that a ledger names by hash, and gives their number with the run's own three. */
export function checkStoredFiles(run: Run, report: AuditReport): number {
  const seen = new Set<string>();
  const check = (name: string, read: () => void) => {
    if (!seen.has(name)) noting(report, read);
    seen.add(name);
  };
  for (const stored of [run.config.start, ...run.submissions]) {
    const { language, sourceSha256, moduleSha256 } = stored;
    check(language + sourceSha256, () => readStoredSource(run.folder, stored));
    if (moduleSha256) check(moduleSha256, () => readStoredModule(run.folder, moduleSha256));
  }
  for (const { path, bytes, sha256 } of transcriptFiles(run)) {
    if (!existsSync(path)) {
      if (bytes > 0) report.notes.push("A transcript is not there, so it was not checked.");
      continue;
    }
    check(path, () => {
      if (hashFile(path) !== sha256)
        throw new DamageError(path, "the file does not have the hash that the ledger holds.");
    });
  }
  return seen.size + 3;
}

import { existsSync } from "node:fs";
import { join } from "node:path";
import { writeAtomically } from "../../base/files.js";
import { sha256 } from "../../base/hash.js";
import { EXTENSIONS, type Language } from "../../compilers/languages.js";
import type { Source } from "../../compilers/source.js";
import { DamageError, readIfPresent } from "./stored-json.js";

export const RUN_FILES = {
  config: "run.json",
  ledger: "events.jsonl",
  seal: "seal.json",
  sources: "sources",
  modules: "modules",
  task: "task",
  transcript: "transcript.log",
  messages: "messages.jsonl",
  agentErrors: "agent-errors.log",
  workspace: "workspace",
  home: "home",
  clock: "clock.json",
  unfinished: ".being-made",
} as const;

export function runPath(folder: string, part: keyof typeof RUN_FILES): string {
  return join(folder, RUN_FILES[part]);
}

export function isRunFolder(folder: string): boolean {
  return existsSync(runPath(folder, "config"));
}

/** A submission, or the run's start. */
export interface StoredSource {
  language: Language;
  sourceSha256: string;
}

export function sourcePath(folder: string, { language, sourceSha256 }: StoredSource): string {
  return join(runPath(folder, "sources"), sourceSha256 + EXTENSIONS[language]);
}

export function modulePath(folder: string, moduleSha256: string): string {
  return join(runPath(folder, "modules"), `${moduleSha256}.wasm`);
}

export function storeSource(folder: string, { language, bytes }: Source, { flush = true } = {}): string {
  const sourceSha256 = sha256(bytes);
  writeAtomically(sourcePath(folder, { language, sourceSha256 }), bytes, { flush });
  return sourceSha256;
}

export function storeModule(folder: string, module: Uint8Array, { flush = true } = {}): string {
  const moduleSha256 = sha256(module);
  const path = modulePath(folder, moduleSha256);
  if (!existsSync(path)) writeAtomically(path, module, { flush });
  return moduleSha256;
}

function readByHash(path: string, hash: string): Buffer {
  const bytes = readIfPresent(path);
  if (!bytes) throw new DamageError(path, "the file is missing.");
  if (sha256(bytes) !== hash) throw new DamageError(path, "the file does not have the hash in its name.");
  return bytes;
}

export function readStoredSource(folder: string, stored: StoredSource): Source {
  const bytes = readByHash(sourcePath(folder, stored), stored.sourceSha256);
  return { name: `solution${EXTENSIONS[stored.language]}`, language: stored.language, bytes };
}

export function readStoredModule(folder: string, moduleSha256: string): Buffer {
  return readByHash(modulePath(folder, moduleSha256), moduleSha256);
}

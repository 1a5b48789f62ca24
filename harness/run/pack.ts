// A site keeps most of a run's sources and modules in one file, its pack. Successive submissions are nearly the
// same, and Brotli's window spans many of them, which gzip's does not.

import { existsSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { brotliCompressSync, brotliDecompressSync, constants } from "node:zlib";
import { sha256 } from "../../base/hash.js";
import { EXTENSIONS } from "../../compilers/languages.js";
import type { Source } from "../../compilers/source.js";
import * as loose from "./folder.js";
import { DamageError } from "./stored-json.js";
import { TAR_END, tarHeader, tarPadding, untar } from "./tar.js";

export const PACK_FILE = "submissions.tar.br";

/** Unpacked. It bounds what a stranger's pack can make a reader hold. */
const MOST_BYTES = 96 * 2 ** 20;
const ENTRY_NAME = /^(sources|modules)\/[0-9a-f]{64}\.[a-z]+$/;

/** "sources/HASH.ts" or "modules/HASH.wasm", of the path that the file has in a run. */
export function entryName(path: string): string {
  return `${basename(dirname(path))}/${basename(path)}`;
}

export class Packer {
  readonly #parts: Uint8Array[] = [];
  #size = TAR_END.length;

  /** False if there is no room for the file. */
  add(name: string, bytes: Uint8Array): boolean {
    const parts = [tarHeader(name, bytes.length), bytes, tarPadding(bytes.length)];
    const size = parts.reduce((sum, part) => sum + part.length, this.#size);
    if (size > MOST_BYTES) return false;
    this.#parts.push(...parts);
    this.#size = size;
    return true;
  }

  finish(): Buffer {
    // The lowest quality that looks back through the whole window.
    const params = { [constants.BROTLI_PARAM_QUALITY]: 2 };
    return brotliCompressSync(Buffer.concat([...this.#parts, TAR_END]), { params });
  }
}

/** Runs are read one after another, so only the last pack is kept. */
let opened: { identity: string; files: Map<string, Buffer> } | undefined;

function openPack(path: string): Map<string, Buffer> {
  const { ino, size, ctimeNs } = statSync(path, { bigint: true });
  const identity = [path, ino, size, ctimeNs].join();
  if (opened?.identity === identity) return opened.files;
  const packed = readFileSync(path);
  let files: Map<string, Buffer> | null;
  try {
    files = untar(brotliDecompressSync(packed, { maxOutputLength: MOST_BYTES, chunkSize: 2 ** 20 }));
  } catch {
    files = null;
  }
  if (!files || ![...files.keys()].every((name) => ENTRY_NAME.test(name))) {
    throw new DamageError(path, "this is not a pack as jbench writes it. Restore the file.");
  }
  opened = { identity, files };
  return files;
}

/** Undefined unless the run has a pack, and no file at `path`. */
function readPacked(folder: string, path: string, hash: string): Buffer | undefined {
  const pack = join(folder, PACK_FILE);
  if (!existsSync(pack) || existsSync(path)) return undefined;
  const bytes = openPack(pack).get(entryName(path));
  if (bytes && sha256(bytes) === hash) return bytes;
  const problem = bytes ? "does not have the hash in its name" : "is missing";
  throw new DamageError(`${pack}, ${entryName(path)}`, `the file ${problem}.`);
}

/** Of any run, whether a site has packed it or not. */
export function readStoredSource(folder: string, stored: loose.StoredSource): Source {
  const { language, sourceSha256 } = stored;
  const bytes = readPacked(folder, loose.sourcePath(folder, stored), sourceSha256);
  return bytes
    ? { name: `solution${EXTENSIONS[language]}`, language, bytes }
    : loose.readStoredSource(folder, stored);
}

export function readStoredModule(folder: string, hash: string): Buffer {
  return readPacked(folder, loose.modulePath(folder, hash), hash) ?? loose.readStoredModule(folder, hash);
}

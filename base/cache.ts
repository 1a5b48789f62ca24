import { readFileSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";
import { codeOf } from "./errors.js";
import { writeAtomically } from "./files.js";
import { sha256 } from "./hash.js";

const CHECKSUM_LENGTH = 64;

/** $JBENCH_CACHE, or else `jbench` in the user's cache folder. */
export function defaultCacheFolder(): string {
  const { JBENCH_CACHE, XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  if (JBENCH_CACHE) return resolve(JBENCH_CACHE);
  if (XDG_CACHE_HOME && isAbsolute(XDG_CACHE_HOME)) return join(XDG_CACHE_HOME, "jbench");
  if (process.platform === "win32" && LOCALAPPDATA) return join(LOCALAPPDATA, "jbench", "Cache");
  return join(homedir(), process.platform === "darwin" ? "Library/Caches" : ".cache", "jbench");
}

/**
 * Values that can be computed again, one file a key. A damaged entry is a miss, and a folder that cannot be
 * written keeps nothing: neither is an error. The key must name all that the value depends on, its format too.
 */
export class Cache {
  readonly #folder: string | null;

  /** With a `root` of null, nothing is kept. `section` is the subfolder for one kind of value. */
  constructor(root: string | null, section: string) {
    this.#folder = root === null ? null : join(root, section);
  }

  get(key: string): Buffer | undefined {
    const entry = this.#withFile(key, (path) => readFileSync(path));
    if (!entry) return undefined;
    const value = entry.subarray(CHECKSUM_LENGTH);
    return entry.toString("latin1", 0, CHECKSUM_LENGTH) === checksum(key, value) ? value : undefined;
  }

  put(key: string, value: Uint8Array): void {
    this.#withFile(key, (path) =>
      writeAtomically(path, Buffer.concat([Buffer.from(checksum(key, value)), value])),
    );
  }

  getJson<T>(key: string): T | undefined {
    const bytes = this.get(key);
    return bytes && JSON.parse(bytes.toString());
  }

  putJson(key: string, value: unknown): void {
    this.put(key, Buffer.from(JSON.stringify(value)));
  }

  delete(key: string): void {
    this.#withFile(key, (path) => rmSync(path, { force: true }));
  }

  #withFile<T>(key: string, use: (path: string) => T): T | undefined {
    if (this.#folder === null) return undefined;
    try {
      return use(join(this.#folder, sha256(key)));
    } catch (error) {
      if (codeOf(error)) return undefined;
      throw error;
    }
  }
}

/** It covers the key, so an entry copied over another is a miss too. */
function checksum(key: string, value: Uint8Array): string {
  return sha256(`${sha256(value)}${key}`);
}

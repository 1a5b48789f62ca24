import { readFileSync, rmSync, utimesSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";
import { noteWritten } from "./cache-limit.js";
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
  readonly #root: string | null;
  readonly #section: string;
  readonly #forGood: boolean;

  /**
   * With a `root` of null, nothing is kept. `section` is the subfolder for one kind of value. Its entries give
   * way to newer ones when the cache is full, unless they are kept `forGood`.
   */
  constructor(root: string | null, section: string, { forGood = false } = {}) {
    this.#root = root;
    this.#section = section;
    this.#forGood = forGood;
  }

  get(key: string): Buffer | undefined {
    const entry = this.#withFile(key, (path) => readFileSync(path));
    if (!entry) return undefined;
    const value = entry.subarray(CHECKSUM_LENGTH);
    if (entry.toString("latin1", 0, CHECKSUM_LENGTH) !== checksum(key, value)) return undefined;
    // The time of the last change stands for that of the last use, which many file systems do not keep.
    this.#withFile(key, (path) => utimesSync(path, new Date(), new Date()));
    return value;
  }

  put(key: string, value: Uint8Array): void {
    this.#withFile(key, (path, root) => {
      const entry = Buffer.concat([Buffer.from(checksum(key, value)), value]);
      writeAtomically(path, entry);
      if (!this.#forGood) noteWritten(root, this.#section, entry.length);
    });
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

  #withFile<T>(key: string, use: (path: string, root: string) => T): T | undefined {
    if (this.#root === null) return undefined;
    try {
      return use(join(this.#root, this.#section, sha256(key)), this.#root);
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

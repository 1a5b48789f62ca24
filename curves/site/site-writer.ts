import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { UsageError } from "../../base/errors.js";
import { sha256 } from "../../base/hash.js";
import { RUN_FILES } from "../../harness/run/folder.js";
import { hashFile } from "../hash-file.js";
import { changedPart, type FoundKey, KEY_OVERLAP, keyFinder } from "./keys.js";

/** Plain data, so that another thread can write to the same site. */
export interface Destination {
  folder: string;
  knownKeys: string[];
  /** Fingerprints of text that looks like a key and is none. */
  notAKey: string[];
}

/** Writes the files of a site. No byte is written before it has been searched for keys. */
export class SiteWriter {
  /** The SHA-256 of each file so far. */
  readonly files = new Map<string, string>();
  readonly #folder: string;
  readonly #findKeys: (bytes: Buffer) => FoundKey[];
  readonly #madeFolders = new Set<string>();
  #lastSearched: Buffer = Buffer.alloc(0);

  constructor({ folder, knownKeys, notAKey }: Destination) {
    const findKeys = keyFinder(knownKeys);
    this.#folder = folder;
    this.#findKeys = (bytes) => findKeys(bytes).filter((key) => !notAKey.includes(key.fingerprint));
  }

  /** Throws if the content holds a key, and names `origin` as its place. */
  search(content: Uint8Array, origin: string): void {
    const bytes = Buffer.from(content.buffer, content.byteOffset, content.length);
    if (this.#findKeys(changedPart(this.#lastSearched, bytes)).length > 0) this.#refuseKeys(bytes, origin, 0);
    this.#lastSearched = bytes;
  }

  /** `hash` is the content's SHA-256, if that is known. What is compressed must have been searched before. */
  add(
    path: string,
    content: Uint8Array | string,
    {
      origin = `the site's ${path}`,
      hash,
      isSearched,
    }: { origin?: string; hash?: string; isSearched?: true } = {},
  ): void {
    const bytes = typeof content === "string" ? Buffer.from(content) : content;
    if (!isSearched) this.search(bytes, origin);
    writeFileSync(this.#place(path), bytes);
    this.files.set(path, hash ?? sha256(bytes));
  }

  /** For a file of any size. Returns its hash. */
  copy(path: string, origin: string): string {
    const target = this.#place(path);
    writeFileSync(target, "");
    let before = Buffer.alloc(0);
    let offset = 0;
    const hash = hashFile(origin, (piece) => {
      const joined = Buffer.concat([before, piece]);
      this.#refuseKeys(joined, origin, offset - before.length);
      appendFileSync(target, piece);
      before = joined.subarray(-KEY_OVERLAP);
      offset += piece.length;
    });
    this.files.set(path, hash);
    return hash;
  }

  #place(path: string): string {
    const target = join(this.#folder, path);
    const parent = dirname(target);
    if (!this.#madeFolders.has(parent)) mkdirSync(parent, { recursive: true });
    this.#madeFolders.add(parent);
    return target;
  }

  #refuseKeys(bytes: Buffer, origin: string, offset: number): void {
    const [key] = this.#findKeys(bytes);
    if (!key) return;
    const way = [RUN_FILES.transcript, RUN_FILES.messages].some((name) => origin.endsWith(name))
      ? "publish with --no-transcripts"
      : "leave out what holds it";
    throw new UsageError(
      `No site was written: ${origin} holds what looks like a key ("${key.start}…" at byte ${offset + key.offset}).\n` +
        `If it is one, revoke it, and ${way}. If it is not, add --not-a-key ${key.fingerprint}.`,
    );
  }
}

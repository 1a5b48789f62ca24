import { randomUUID } from "node:crypto";
import { symlinkSync } from "node:fs";
import { appendFile, mkdir, mkdtemp, realpath, rename, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { promisify } from "node:util";
import { gunzip, gzip } from "node:zlib";
import type { Redis } from "ioredis";
import { sha256 } from "../../base/hash.js";
import { inFolder } from "../agent/agent-folder.js";
import { maskSecrets } from "../agent/secrets.js";
import { RUN_FILES } from "../run/folder.js";
import { CHUNK_BYTES, type Found, isAgentsPath, readChunks, tolerate, walk } from "./folder-reader.js";
import { KEEP_SECONDS } from "./messages.js";

type Entry = { path: string } & (
  | { folder: true }
  | { link: string }
  | { chunks: string[]; executable: boolean }
);

export interface Manifest {
  /** Names the copy on disk that this was taken from. */
  origin: string;
  complete: boolean;
  entries: Entry[];
}

/** A folder in Redis is one hash: its manifest, and its files' gzipped chunks under their SHA-256. */
const MANIFEST = "manifest";
/** Changes with each writer, and is gone if Redis lost the hash. Either way a writer must start again. */
const WRITER = "writer";

const COMMIT = `
  if redis.call("HGET", KEYS[1], "${WRITER}") ~= ARGV[1] then return 0 end
  redis.call("HSET", KEYS[1], "${MANIFEST}", ARGV[2])
  redis.call("EXPIRE", KEYS[1], ${KEEP_SECONDS})
  return 1`;

export async function readManifest(redis: Redis, key: string): Promise<Manifest | undefined> {
  const text = await redis.hget(key, MANIFEST);
  return text ? JSON.parse(text) : undefined;
}

/** Keeps Redis's copy of a folder up to date, sending only the chunks that are new. One writer a key at a time. */
export class SnapshotWriter {
  #token = "";
  #lastManifest = "";
  #stored = new Set<string>();
  #files = new Map<string, { stamp: string; size: number; chunks: string[] }>();

  constructor(
    readonly redis: Redis,
    readonly key: string,
    readonly folder: string,
    readonly origin: string,
    readonly secrets: () => readonly string[] = () => [],
  ) {}

  async save(complete: boolean): Promise<void> {
    while (!(await this.#trySave(complete)));
  }

  async #trySave(complete: boolean): Promise<boolean> {
    const { redis, key } = this;
    if ((await redis.hget(key, WRITER)) !== this.#token) {
      this.#token = randomUUID();
      this.#lastManifest = "";
      this.#files.clear();
      await redis.hset(key, WRITER, this.#token);
      await redis.expire(key, KEEP_SECONDS);
      this.#stored = new Set(
        (await redis.hkeys(key)).filter((field) => field !== MANIFEST && field !== WRITER),
      );
    }

    const entries = await this.#sendFiles();
    const manifest = maskSecrets(
      JSON.stringify({ origin: this.origin, complete, entries } satisfies Manifest),
      this.secrets(),
    );
    if (manifest === this.#lastManifest) return true;
    if (!(await redis.eval(COMMIT, 1, key, this.#token, manifest))) return false;
    this.#lastManifest = manifest;

    const used = new Set(entries.flatMap((entry) => ("chunks" in entry ? entry.chunks : [])));
    await Promise.all(
      [...this.#stored].filter((hash) => !used.has(hash)).map((hash) => redis.hdel(key, hash)),
    );
    this.#stored = used;
    const paths = new Set(entries.map(({ path }) => path));
    for (const path of this.#files.keys()) if (!paths.has(path)) this.#files.delete(path);
    return true;
  }

  async #sendFiles(): Promise<Entry[]> {
    const entries: Entry[] = [];
    const root = (await realpath(this.folder).catch(tolerate(""))) ?? this.folder;
    for await (const found of walk(root)) {
      const { path, stats, link } = found;
      if (stats.isDirectory()) entries.push({ path, folder: true });
      else if (link) entries.push({ path, link });
      else {
        const chunks = await this.#sendFile(root, found).catch(tolerate(path));
        if (chunks) entries.push({ path, chunks, executable: (stats.mode & 0o100) !== 0 });
      }
    }
    return entries;
  }

  async #sendFile(root: string, found: Found): Promise<string[]> {
    const { path, stats } = found;
    const stamp = `${stats.ino} ${stats.size} ${stats.ctimeMs}`;
    const before = this.#files.get(path);
    if (before?.stamp === stamp) return before.chunks;
    // The transcript only grows, and can be too long to read again each time.
    const chunks =
      before && (path === RUN_FILES.transcript || path === RUN_FILES.messages)
        ? before.chunks.slice(0, Math.floor(before.size / CHUNK_BYTES))
        : [];
    for await (const bytes of readChunks(root, found, chunks.length * CHUNK_BYTES, this.secrets)) {
      const hash = sha256(bytes);
      if (!this.#stored.has(hash))
        await this.redis.hset(this.key, hash, await promisify(gzip)(bytes, { level: 1 }));
      this.#stored.add(hash);
      chunks.push(hash);
    }
    this.#files.set(path, { stamp, size: stats.size, chunks });
    return chunks;
  }
}

/** Never through another link, and only among an agent's files, where the harness follows none. */
function restoreLink(root: string, { path, link }: { path: string; link: string }): void {
  if (isAgentsPath(dirname(path)))
    inFolder(root, dirname(path), (folder) => symlinkSync(link, join(folder, basename(path))));
}

/**
 * Writes a snapshot to `folder`, whole or not at all, and says whether Redis still had all of it. What was
 * there before is kept beside it, under a name that starts with a dot.
 */
export async function restoreSnapshot(
  redis: Redis,
  key: string,
  { entries }: Manifest,
  folder: string,
): Promise<boolean> {
  await mkdir(dirname(folder), { recursive: true });
  const staging = await mkdtemp(join(dirname(folder), ".incoming-"));
  const copy = join(await realpath(staging), "copy");
  try {
    await mkdir(copy);
    // Links come last, so that nothing is written through one.
    for (const entry of entries.toSorted((a, b) => Number("link" in a) - Number("link" in b))) {
      if (entry.path.split(/[/\\]/).includes("..")) continue;
      const path = join(copy, entry.path);
      if ("folder" in entry) await mkdir(path, { recursive: true });
      else if ("link" in entry) restoreLink(copy, entry);
      else {
        await writeFile(path, "", { mode: entry.executable ? 0o777 : 0o666 });
        for (const hash of entry.chunks) {
          const packed = await redis.hgetBuffer(key, hash);
          const bytes = packed && (await promisify(gunzip)(packed));
          if (!bytes || sha256(bytes) !== hash) return false;
          await appendFile(path, bytes, { flush: true });
        }
      }
    }
    await rename(folder, join(dirname(folder), `.replaced-${randomUUID()}`)).catch(tolerate(""));
    await rename(copy, folder);
    return true;
  } finally {
    await rm(staging, { recursive: true, force: true });
  }
}

import { closeSync, constants, fstatSync, openSync, read, type Stats } from "node:fs";
import { lstat, readdir, readlink } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { codeOf } from "../../base/errors.js";
import { entriesOf, holdFolder, openAgentFile, tolerantly } from "../agent/agent-folder.js";
import { maskedChunks } from "../agent/secrets.js";
import { RUN_FILES } from "../run/folder.js";
import { isLockFile } from "../run/lock.js";

export const CHUNK_BYTES = 2 ** 20;
/** For the workspace, and again for the home. What is past them is left out. */
export const AGENT_FOLDER_LIMITS = { entries: 2 ** 16, bytes: 2 ** 30 };
/** More than a file system that compresses can save. Holes cost an agent nothing, and are slow to hash. */
const MAX_SPARSENESS = 1000;

/** Each file is listed before those that it refers to, so a copy made while the run goes on is a whole run. */
const FIRST: readonly string[] = [RUN_FILES.config, RUN_FILES.seal, RUN_FILES.ledger];

export function isAgentsPath(path: string): boolean {
  const [top] = path.split("/");
  return top === RUN_FILES.workspace || top === RUN_FILES.home;
}

/** An agent's files come and go, and may be unreadable. So do the temporary files of atomic writes. */
export function tolerate(path: string): (error: unknown) => undefined {
  return (error) => {
    if (codeOf(error) !== "ENOENT" && !(isAgentsPath(path) && codeOf(error))) throw error;
  };
}

export interface Found {
  /** From the root, with "/". */
  path: string;
  stats: Stats;
  /** Where a link leads. */
  link?: string;
}

/** The folders, links and regular files under the real path `root`, each folder before its contents. */
export async function* walk(root: string, under = ""): AsyncGenerator<Found> {
  const names = (await readdir(join(root, under)).catch(tolerate(under))) ?? [];
  const ordered = under ? names : new Set([...FIRST, ...names.filter((name) => !isLockFile(name))]);
  for (const name of ordered) {
    const path = under ? `${under}/${name}` : name;
    const stats = await lstat(join(root, path)).catch(tolerate(path));
    if (stats?.isFile() || stats?.isDirectory()) yield { path, stats };
    if (stats?.isDirectory()) yield* (isAgentsPath(path) ? walkAgentFolder : walk)(root, path);
  }
}

/** Shallowest first, so that the limits leave out the depths of a folder and not the solution. */
async function* walkAgentFolder(root: string, top: string): AsyncGenerator<Found> {
  const left = { ...AGENT_FOLDER_LIMITS };
  const folders = [top];
  for (const under of folders) {
    if (left.entries === 0) return;
    const folder = holdFolder(root, under);
    if (!folder) continue;
    try {
      const entries = tolerantly(() => entriesOf(folder.path, left.entries)) ?? [];
      left.entries -= entries.length;
      for (const name of entries.map((entry) => entry.name).sort()) {
        const [path, held] = [`${under}/${name}`, join(folder.path, name)];
        const stats = await lstat(held).catch(tolerate(path));
        if (stats?.isDirectory()) {
          folders.push(path);
          yield { path, stats };
        } else if (stats?.isSymbolicLink()) {
          const link = await readlink(held).catch(tolerate(path));
          if (link) yield { path, stats, link };
        } else if (stats?.isFile() && stats.size <= left.bytes && !isMostlyHoles(stats)) {
          left.bytes -= stats.size;
          yield { path, stats };
        }
      }
    } finally {
      folder.release();
    }
  }
}

function isMostlyHoles({ size, blocks }: Stats): boolean {
  return size > CHUNK_BYTES && size > 512 * blocks * MAX_SPARSENESS;
}

/** A file's bytes from `start`, in full chunks and then the rest. In what an agent wrote, secrets are masked. */
export async function* readChunks(
  root: string,
  { path, stats: found }: Found,
  start: number,
  secrets: () => readonly string[],
): AsyncGenerator<Buffer> {
  const fd = isAgentsPath(path)
    ? openAgentFile(root, path, constants.O_RDONLY)
    : openSync(join(root, path), constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  if (fd === undefined) throw Object.assign(new Error(`${path} is gone.`), { code: "ENOENT" });
  try {
    const stats = fstatSync(fd);
    // The limits were applied to the size that was found, and an agent can change it at any time.
    const size = isAgentsPath(path) ? Math.min(stats.size, found.size) : stats.size;
    if (!stats.isFile() || size <= start) return;

    const stream = bytesOf(fd, start, size);
    let held: Buffer = Buffer.alloc(0);
    for await (const bytes of isAgentsPath(path) ? maskedChunks(stream, secrets) : stream) {
      held = Buffer.concat([held, bytes]);
      for (; held.length >= CHUNK_BYTES; held = held.subarray(CHUNK_BYTES))
        yield held.subarray(0, CHUNK_BYTES);
    }
    if (held.length > 0) yield held;
  } finally {
    closeSync(fd);
  }
}

async function* bytesOf(fd: number, start: number, end: number): AsyncGenerator<Buffer> {
  for (let at = start; at < end; ) {
    const buffer = Buffer.alloc(Math.min(CHUNK_BYTES, end - at));
    const { bytesRead } = await promisify(read)(fd, buffer, 0, buffer.length, at);
    if (bytesRead === 0) return;
    at += bytesRead;
    yield buffer.subarray(0, bytesRead);
  }
}

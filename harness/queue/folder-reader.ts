import { constants, existsSync, type Stats } from "node:fs";
import { lstat, open, readdir, readlink, realpath } from "node:fs/promises";
import { join, sep } from "node:path";
import { codeOf } from "../../base/errors.js";
import { maskedChunks } from "../agent/secrets.js";
import { RUN_FILES } from "../run/folder.js";
import { isLockFile } from "../run/lock.js";

export const CHUNK_BYTES = 2 ** 20;
/** An agent can make a sparse file that is far too long to read. */
const MAX_AGENT_FILE_BYTES = 2 ** 30;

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

/** The folders, links and regular files under `root`, each folder before its contents. Paths use "/". */
export async function* walk(root: string, under = ""): AsyncGenerator<{ path: string; stats: Stats }> {
  const names = (await readdir(join(root, under)).catch(tolerate(under))) ?? [];
  const ordered = under ? names : new Set([...FIRST, ...names.filter((name) => !isLockFile(name))]);
  for (const name of ordered) {
    const path = under ? `${under}/${name}` : name;
    const stats = await lstat(join(root, path)).catch(tolerate(path));
    if (!stats || (isAgentsPath(path) && stats.size > MAX_AGENT_FILE_BYTES)) continue;
    if (stats.isFile() || stats.isDirectory() || stats.isSymbolicLink()) yield { path, stats };
    if (stats.isDirectory()) yield* walk(root, path);
  }
}

/** A file's bytes from `start`, in full chunks and then the rest. In what an agent wrote, secrets are masked. */
export async function* readChunks(
  root: string,
  path: string,
  start: number,
  secrets: () => readonly string[],
): AsyncGenerator<Buffer> {
  const file = await open(join(root, path), constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    // A sandboxed agent could swap a folder for a link just now, to have a file of the worker's copied.
    const opened = `/proc/self/fd/${file.fd}`;
    if (existsSync(opened) && !(await readlink(opened)).startsWith((await realpath(root)) + sep)) return;
    const stats = await file.stat();
    if (!stats.isFile() || stats.size <= start) return;

    const stream = file.createReadStream({
      start,
      end: stats.size - 1,
      autoClose: false,
      highWaterMark: CHUNK_BYTES,
    });
    let held: Buffer = Buffer.alloc(0);
    for await (const bytes of isAgentsPath(path) ? maskedChunks(stream, secrets) : stream) {
      held = Buffer.concat([held, bytes]);
      for (; held.length >= CHUNK_BYTES; held = held.subarray(CHUNK_BYTES))
        yield held.subarray(0, CHUNK_BYTES);
    }
    if (held.length > 0) yield held;
  } finally {
    await file.close();
  }
}

import { closeSync, constants, fstatSync, readSync, writeSync } from "node:fs";
import { setImmediate as letOthersRun } from "node:timers/promises";
import { filesUnder, openAgentFile } from "./agent-folder.js";
import { maskSecrets } from "./secrets.js";

const BLOCK_BYTES = 1 << 20;
const MOST_ENTRIES = 100_000;
/**
 * For a whole folder, since an agent can make any number of huge files in no time. Sparse ones get an allowance
 * too, as a file system that compresses makes ordinary files look sparse.
 */
const MOST_BYTES = { dense: 2 ** 31, sparse: 2 ** 28 };

/**
 * Masks secrets in place in the regular files under a folder that an agent wrote, smallest first, and says whether
 * its limits let it reach them all. A CLI keeps its own copy of the conversation, so a key that a command printed
 * would otherwise stay in the run. `folder` is a real path.
 */
export async function scrubFolder(folder: string, secrets: readonly string[]): Promise<boolean> {
  if (secrets.length === 0) return true;
  const { files, isWhole } = filesUnder(folder, ".", MOST_ENTRIES);
  const left = { ...MOST_BYTES };
  for (const { path, size, allocated } of files.sort((a, b) => a.size - b.size)) {
    const kind = size > 2 * allocated ? "sparse" : "dense";
    left[kind] -= size;
    if (size > 0 && left[kind] >= 0) await scrubFile(folder, path, size, secrets);
  }
  return isWhole && left.dense >= 0 && left.sparse >= 0;
}

async function scrubFile(folder: string, path: string, size: number, secrets: readonly string[]) {
  const file = openAgentFile(folder, path, constants.O_RDWR);
  if (file === undefined) return;
  try {
    const stats = fstatSync(file);
    // A file with a second name may be one of the user's own.
    if (!stats.isFile() || stats.nlink > 1) return;
    const overlap = Math.max(...secrets.map((secret) => Buffer.byteLength(secret)));
    const buffer = Buffer.alloc(Math.min(size, BLOCK_BYTES + overlap));
    for (let position = 0; position < size; position += BLOCK_BYTES) {
      const block = buffer.subarray(0, readSync(file, buffer, 0, buffer.length, position));
      if (secrets.some((secret) => block.includes(secret))) {
        writeSync(file, maskSecrets(block, secrets), 0, block.length, position);
      }
      await letOthersRun();
    }
  } finally {
    closeSync(file);
  }
}

export const UNSCRUBBED =
  "The agent left more files, or larger ones, than are searched for keys. Its workspace or home may still hold one.";

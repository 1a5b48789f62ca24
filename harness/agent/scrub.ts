import { constants } from "node:fs";
import { open, readdir } from "node:fs/promises";
import { join } from "node:path";
import { codeOf } from "../../base/errors.js";
import { maskSecrets } from "./secrets.js";

const BLOCK_BYTES = 1 << 20;
/** No conversation is this long, while a sparse file can be far too long to read. */
const MOST_BYTES = 2 ** 31;

/**
 * Masks secrets in place in every regular file under a folder that an agent wrote. A CLI keeps its own copy
 * of the conversation, so a key that a command printed would otherwise stay in the run. Links are never
 * followed, and the agent's processes must be gone.
 */
export async function scrubFolder(folder: string, secrets: readonly string[]): Promise<void> {
  if (secrets.length === 0) return;
  for (const entry of (await readdir(folder, { withFileTypes: true }).catch(skipUnreachable)) ?? []) {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) await scrubFolder(path, secrets);
    else if (entry.isFile()) await scrubFile(path, secrets).catch(skipUnreachable);
  }
}

async function scrubFile(path: string, secrets: readonly string[]): Promise<void> {
  const file = await open(path, constants.O_RDWR | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    const { size, nlink } = await file.stat();
    // A file with a second name may be one of the user's own.
    if (nlink > 1 || size > MOST_BYTES) return;
    const overlap = Math.max(...secrets.map((secret) => Buffer.byteLength(secret)));
    const buffer = Buffer.alloc(Math.min(size, BLOCK_BYTES + overlap));
    for (let position = 0; position < size; position += BLOCK_BYTES) {
      const block = buffer.subarray(0, (await file.read(buffer, 0, buffer.length, position)).bytesRead);
      if (secrets.some((secret) => block.includes(secret))) {
        await file.write(maskSecrets(block, secrets), 0, block.length, position);
      }
    }
  } finally {
    await file.close();
  }
}

/** An agent may leave files that cannot be opened. That is no reason to fail its run. */
function skipUnreachable(error: unknown): undefined {
  if (!codeOf(error)) throw error;
}

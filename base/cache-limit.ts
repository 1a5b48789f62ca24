import {
  appendFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  rmSync,
  statSync,
  truncateSync,
} from "node:fs";
import { join } from "node:path";
import { UsageError } from "./errors.js";

const DEFAULT_MEGABYTES = 1024;
/** What a file takes on a disk, at least. */
const BLOCK_BYTES = 4096;
/** A section is written to for this share of the limit between two looks at the whole cache. */
const SHARE_BETWEEN_LOOKS = 1 / 32;
/** An entry that was read or written this recently is in use, as is a running proof's checkpoint. */
const IN_USE_MS = 60_000;
/**
 * Holds a file for each section, with a byte for each block written there since the last look. Appending needs no
 * lock. Only these sections are ever cleared, so whatever else a user keeps in the folder is safe.
 */
const TALLIES = ".written";
/** An entry, or what a killed writer left of one. */
const ENTRY = /^([\da-f]{64}|\.[\da-f]{16}\.tmp)$/;

const blocksOf = (bytes: number): number => Math.max(1, Math.ceil(bytes / BLOCK_BYTES));

function limitInBlocks(): number {
  const text = process.env.JBENCH_CACHE_MB;
  const megabytes = text ? Number(text) : DEFAULT_MEGABYTES;
  if (megabytes > 0) return (megabytes * 2 ** 20) / BLOCK_BYTES;
  throw new UsageError(
    `JBENCH_CACHE_MB is ${JSON.stringify(text)}. Give a number of megabytes above 0, or unset it.`,
  );
}

/** Counts an entry that was written, and now and then brings the cache back under its limit. */
export function noteWritten(root: string, section: string, bytes: number): void {
  const [tally, limit] = [join(root, TALLIES, section), limitInBlocks()];
  mkdirSync(join(root, TALLIES), { recursive: true });
  appendFileSync(tally, Buffer.alloc(blocksOf(bytes)));
  if (statSync(tally).size < limit * SHARE_BETWEEN_LOOKS) return;
  truncateSync(tally);
  evict(root, limit);
}

/** Removes the entries that were used longest ago. Each is read whole, so no reader ever meets half of one. */
function evict(root: string, limit: number): void {
  const entries = readdirSync(join(root, TALLIES))
    .map((section) => join(root, section))
    .filter((folder) => existsSync(folder))
    .flatMap((folder) => readdirSync(folder).flatMap((name) => (ENTRY.test(name) ? join(folder, name) : [])))
    .flatMap((path) => {
      const stats = lstatSync(path, { throwIfNoEntry: false });
      return stats?.isFile() ? { path, blocks: blocksOf(stats.size), usedAt: stats.mtimeMs } : [];
    });
  let blocks = entries.reduce((sum, entry) => sum + entry.blocks, 0);
  for (const entry of entries.sort((a, b) => a.usedAt - b.usedAt)) {
    if (blocks <= limit || Date.now() - entry.usedAt < IN_USE_MS) return;
    rmSync(entry.path, { force: true });
    blocks -= entry.blocks;
  }
}
